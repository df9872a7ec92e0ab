// The board as a user finds it, and ways to fill one.
import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { button } from './ui.mjs'

export const BOARD_ON = { id: 'task-control', config: { board: { enabled: true } } }

/** An edit from outside the page. Resolves with the whole board, or with what changed `since`. */
export async function editBoard(host, session, action, options = {}) {
  const { since, lang = 'en' } = options
  const { reply, view } = await host.route({ lang, plan: { board: { sessionId: session.id, since, action } } })
  assert.ok(reply.ok, reply.error)
  return view
}

/** DSH shows no tabs before a session's first turn. */
export async function haveATurn(host, session) {
  const script = host.model.script([{ text: 'Ready.' }])
  await session.prompt(script.prompt)
  await script.requested(0)
  await session.idle()
}

/** Each column is a list of titles or fields. Resolves with the ids of the cards and the columns, by title. */
export async function fillBoard(host, session, columns) {
  let view = await editBoard(host, session, { op: 'create', template: 'basic' })
  for (const [at, cards] of columns.entries()) {
    for (const card of cards) {
      const fields = typeof card === 'string' ? { title: card } : card
      view = await editBoard(host, session, { op: 'addCard', columnId: view.layout.columns[at].id, fields })
    }
  }
  return Object.fromEntries([...view.cards, ...view.layout.columns].map(({ id, title }) => [title, id]))
}

/** The quick way to a large board: a file of dsh-project-kanban, before the board is first read. */
export async function importBoard(host, session, board) {
  const id = await host.evaluate(async (ctx, cwd) => (await ctx.workspaceRegistry.create(cwd)).id, session.cwd)
  writeFileSync(join(session.cwd, `kanban-board-${id}.json`), JSON.stringify(board))
}

export const boardTab = (page) => page.getByRole('tab', { name: /^(Board|看板)$/ })

export class BoardUi {
  constructor(page) {
    this.page = page
    this.root = page.locator('.tc-board-tab')
    this.dialog = page.getByRole('dialog')
    this.search = this.root.getByRole('searchbox')
  }

  button(name) {
    return button(this.root, name)
  }

  column(title) {
    return this.root.getByRole('region', { name: title, exact: true })
  }

  card(title) {
    return this.root.locator('.tc-card', { has: this.page.getByText(title, { exact: true }) })
  }

  /** What opens the card, and takes the focus. */
  face(title) {
    return this.card(title).locator('.tc-card-face')
  }

  field(label) {
    return this.dialog.getByRole('textbox', { name: label, exact: true })
  }

  async choose(opener, ...items) {
    await opener.click()
    for (const item of items) await this.page.getByRole('menu').getByText(item, { exact: true }).click()
  }

  cardMenu(title, ...items) {
    return this.choose(this.button(`Card actions: ${title}`), ...items)
  }

  /** Does `action`, and waits until the live region has said `text`, which it shows for a few seconds only. */
  async announces(text, action) {
    const said = await this.root.locator('output[aria-live]').evaluateHandle((region) => {
      const sentences = []
      new MutationObserver(() => sentences.push(region.textContent)).observe(region, { childList: true })
      return sentences
    })
    await action()
    await this.page.waitForFunction(([all, part]) => all.some((one) => one.includes(part)), [said, text])
  }

  /** Waits until the columns show just these titles. */
  async shows(...columns) {
    const titles = `JSON.stringify([...document.querySelectorAll('.tc-column')].map((column) =>
      [...column.querySelectorAll('.tc-card-title')].map((title) => title.textContent)))`
    await this.page.waitForFunction(`${titles} === ${JSON.stringify(JSON.stringify(columns))}`).catch(async (error) => {
      assert.deepEqual(JSON.parse(await this.page.evaluate(titles)), columns)
      throw error
    })
  }

  async pickUp(title) {
    await this.face(title).hover()
    await this.page.mouse.down()
    await this.face(title).hover({ position: { x: 8, y: 8 }, force: true })
    await this.root.locator('[data-state="dragged"]').waitFor()
  }

  /** Lets go at the top edge of a card or a column. */
  async dropOn(target) {
    for (const x of [30, 40]) await target.hover({ position: { x, y: 4 }, force: true })
    await this.page.mouse.up()
  }
}
