// The board's page in Chromium, with 500 and 5,000 cards in four columns.
//
// Open: from a click on the tab until the frame after the first card is in the page. Edit: from sending an edit from
// outside the page until its text is in the page. Stall: the longest time between two frames (about 17 ms when nothing
// stalls) while a search is typed and cleared, and while a card is carried by keyboard, dropped and saved.
import { BOARD_ON, boardTab, BoardUi, editBoard, haveATurn, importBoard } from '../browser/board-ui.mjs'
import { launchBrowser, openSession } from '../support/index.mjs'
import { withHost } from './driving.mjs'
import { atMost, summary } from './figures.mjs'

const SIZES = [500, 5000]
const SAMPLES = 9
/** Browsers call a task long from here. */
const STALL_MS = 50

export async function* boardPage({ version }) {
  const browser = await launchBrowser()
  try {
    for (const size of SIZES) {
      yield* await withHost(version, { rows: [BOARD_ON] }, (host) => measure(host, browser, size))
    }
  } finally {
    await browser.close()
  }
}

function boardOf(size) {
  const columns = ['Backlog', 'Doing', 'Review', 'Done'].map((title) => ({ id: title, title }))
  const cards = Array.from({ length: size }, (_, at) => ({
    id: `k${at}`,
    columnId: columns[at % columns.length].id,
    title: `Card ${at}`,
    note: 'A note of the length that a model would write, to say what is to be done. '.repeat(at % 3),
    label: `area ${at % 7}`,
  }))
  return { columns, cards }
}

async function measure(host, browser, size) {
  const session = await host.session()
  await importBoard(host, session, boardOf(size))
  await haveATurn(host, session)
  const imported = await editBoard(host, session, { op: 'get' })
  let { revision } = imported
  const cardId = imported.layout.columns[3].cards[0]
  const page = await openSession(browser, host, session.id)
  const board = new BoardUi(page)
  const samples = { open: [], edit: [], search: [], move: [] }

  for (let round = 0; round < SAMPLES; round++) {
    await page.getByRole('tab').first().click()
    samples.open.push(await boardTab(page).evaluate(timeOpening))

    const title = `Edited ${round}`
    const watch = await page.evaluateHandle(watchFor, title)
    const sentAt = Date.now()
    revision = (await editBoard(host, session, { op: 'updateCard', cardId, fields: { title } }, { since: revision }))
      .revision
    samples.edit.push((await watch.evaluate(({ shown }) => shown)) - sentAt)

    await page.locator('.tc-board-search input').focus()
    samples.search.push(await longestFrame(page, [...'card', 'Space', '1', '2', 'Escape']))
    await board.root.locator('.tc-card-face').first().focus()
    const saved = page.waitForResponse((answer) => answer.request().postData()?.includes('moveCard'))
    samples.move.push(await longestFrame(page, ['Space', 'ArrowRight', 'ArrowDown', 'ArrowDown', 'Space'], saved))
  }
  await page.context().close()

  const label = (what) => `Board page, ${size.toLocaleString('en')} cards: ${what}`
  return [
    { label: label('open'), ours: summary(samples.open) },
    { label: label('edit until shown'), ours: summary(samples.edit) },
    { label: label('longest frame while searching'), ...atMost(samples.search, STALL_MS) },
    { label: label('longest frame while moving'), ...atMost(samples.move, STALL_MS) },
  ]
}

async function longestFrame(page, keys, end) {
  const frames = await page.evaluateHandle(watchFrames)
  for (const key of keys) await page.keyboard.press(key, { delay: 60 })
  await (await end)?.finished()
  return frames.evaluate((watch) => watch.stop())
}

/** Runs in the page. */
async function timeOpening(tab) {
  const began = performance.now()
  tab.click()
  while (!document.querySelector('.tc-card')) await new Promise(requestAnimationFrame)
  await new Promise(requestAnimationFrame)
  return performance.now() - began
}

/** Runs in the page. Both sides read the wall clock, which they share. */
function watchFor(text) {
  const board = document.querySelector('.tc-board')
  const shown = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!board.textContent.includes(text)) return
      observer.disconnect()
      resolve(Date.now())
    })
    observer.observe(board, { subtree: true, childList: true, characterData: true })
  })
  return { shown }
}

/** Runs in the page. It watches a few frames past `stop`, in which the last answer is drawn. */
function watchFrames() {
  let framesLeft = Infinity
  async function watch() {
    let [longest, last] = [0, await new Promise(requestAnimationFrame)]
    while (framesLeft-- > 0) {
      const time = await new Promise(requestAnimationFrame)
      longest = Math.max(longest, time - last)
      last = time
    }
    return longest
  }
  const longest = watch()
  return {
    stop() {
      framesLeft = 5
      return longest
    },
  }
}
