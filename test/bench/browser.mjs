// How long a landed pause takes to show, in every visible tab of one browser.
//
// A pause that lands as a call ends comes right behind that call's result, which each tab draws first. A task that
// waits for an answer pauses with nothing new for DSH to draw, which leaves the plugin's own share.
import { askUser, launchBrowser, openSession, startHost, work } from '../support/index.mjs'

const TAB_COUNTS = [1, 2, 8]
const PAUSES = 15

/** Resolves with `{ tabs, afterCall, atQuestion }` for each count of tabs: every tab's delay for every pause, in ms. */
export async function measureBrowser(version) {
  // DSH's hot reload holds a connection for each tab, so with it on, DSH itself cannot open a sixth.
  const host = await startHost(version, { rows: [{ id: 'client-hmr', disabled: true }] })
  let browser
  try {
    browser = await launchBrowser()
    const results = []
    for (const tabs of TAB_COUNTS) results.push({ tabs, ...(await measureTabs(host, browser, tabs)) })
    return results
  } finally {
    await browser?.close()
    await host.close()
  }
}

async function measureTabs(host, browser, tabs) {
  const calls = Array.from({ length: PAUSES }, () => work({ hold: true }))
  const { session } = await host.run([...calls, askUser()].map((call) => ({ calls: [call] })))
  const pages = [await openSession(browser, host, session.id)]
  const context = pages[0].context()
  while (pages.length < tabs) pages.push(await openSession(browser, host, session.id, { context }))

  const inEveryTab = (selector, state) => Promise.all(pages.map((page) => page.locator(selector).waitFor({ state })))

  async function timeLanding(land) {
    const watches = await Promise.all(pages.map((page) => page.evaluateHandle(watchForPausedBar)))
    await host.evaluate(watchForLanding, session.id)
    await land()
    const shownAt = await Promise.all(watches.map((watch) => watch.evaluate(({ shown }) => shown)))
    const landedAt = await host.evaluate(() => globalThis.pauseLanded)
    return shownAt.map((time) => time - landedAt)
  }

  const [afterCall, atQuestion] = [[], []]
  for (const { key } of calls) {
    await host.work.started(key)
    await session.command('/pause safe wait')
    await inEveryTab('.tc-bar[data-status="pausing"]')
    afterCall.push(...(await timeLanding(() => host.work.release(key))))
    await session.command('/resume')
  }
  await inEveryTab('.tc-seat [data-control="pause"]')
  for (let pause = 0; pause < PAUSES; pause++) {
    atQuestion.push(...(await timeLanding(() => host.service('pause', session.id))))
    await host.service('resume', session.id)
    await inEveryTab('.tc-bar', 'detached')
  }
  await session.command('/cancel')
  await context.close()
  return { afterCall, atQuestion }
}

/** Runs in the host. Both sides read the wall clock, which they share. */
function watchForLanding(ctx, sessionId) {
  const taskControl = ctx.get('taskControl')
  globalThis.pauseLanded = new Promise((resolve) => {
    const unsubscribe = taskControl.subscribe(() => {
      if (taskControl.state(sessionId).phase !== 'paused') return
      resolve(Date.now())
      unsubscribe()
    })
  })
}

/**
 * Runs in the page. `shown` is when the bar in the document says paused. The wait for the next frame is left out:
 * headless Chromium takes up to a second to draw one of eight tabs, even with nothing moving.
 */
function watchForPausedBar() {
  const shown = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector('.tc-bar[data-status="paused"]')) return
      observer.disconnect()
      resolve(Date.now())
    })
    const composer = document.querySelector('[data-composer-seat]')
    observer.observe(composer, { subtree: true, childList: true, attributeFilter: ['data-status'] })
  })
  return { shown }
}
