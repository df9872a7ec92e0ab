// How long a landed pause takes to show, in every visible tab of one browser.
import { launchBrowser, openSession, startHost, work } from '../support/index.mjs'

const TAB_COUNTS = [1, 2, 8]
const PAUSES = 15

/** Resolves with `{ tabs, samples }` for each count of tabs. A sample is one tab's delay for one pause, in ms. */
export async function measureBrowser(version) {
  // DSH's hot reload holds a connection for each tab, so with it on, DSH itself cannot open a sixth.
  const host = await startHost(version, { rows: [{ id: 'client-hmr', disabled: true }] })
  let browser
  try {
    browser = await launchBrowser()
    const results = []
    for (const tabs of TAB_COUNTS) results.push({ tabs, samples: await measureTabs(host, browser, tabs) })
    return results
  } finally {
    await browser?.close()
    await host.close()
  }
}

async function measureTabs(host, browser, tabs) {
  const calls = Array.from({ length: PAUSES }, () => work({ hold: true }))
  const { session } = await host.run(calls.map((call) => ({ calls: [call] })))
  const pages = [await openSession(browser, host, session.id)]
  const context = pages[0].context()
  while (pages.length < tabs) pages.push(await openSession(browser, host, session.id, { context }))

  const samples = []
  for (const { key } of calls) {
    await host.work.started(key)
    await session.command('/pause safe wait')
    await Promise.all(pages.map((page) => page.locator('.tc-bar[data-status="pausing"]').waitFor()))

    const watches = await Promise.all(pages.map((page) => page.evaluateHandle(watchForPausedBar)))
    await host.evaluate(watchForLanding, session.id)
    host.work.release(key)
    const shownAt = await Promise.all(watches.map((watch) => watch.evaluate(({ shown }) => shown)))
    const landedAt = await host.evaluate(() => globalThis.pauseLanded)
    samples.push(...shownAt.map((time) => time - landedAt))
    await session.command('/resume')
  }
  await session.idle()
  await context.close()
  return samples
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
  const bar = document.querySelector('.tc-bar')
  const shown = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (bar.dataset.status !== 'paused') return
      observer.disconnect()
      resolve(Date.now())
    })
    observer.observe(bar, { attributeFilter: ['data-status'] })
  })
  return { shown }
}
