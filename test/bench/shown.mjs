// From a landed pause until the browser shows it. browser.mjs has the method.
//
// Another plugin has no bar of ours. It is timed in one tab, until its Resume button is enabled, and each pause lands
// at a random moment of its polling.
import { setTimeout as delay } from 'node:timers/promises'
import { inCall, launchBrowser, now, openSession } from '../support/index.mjs'
import { measureBrowser } from './browser.mjs'
import { command, untilPaused, withOtherPlugin } from './driving.mjs'
import { atMost, summary } from './figures.mjs'

const OTHER_SAMPLES = 15
const POLL_MS = 2000

export async function* shown(run) {
  const other = await withOtherPlugin(run, measureOther)
  for (const { tabs, afterCall, atQuestion } of await measureBrowser(run.version)) {
    const label = `Pause landed until shown, ${tabs} ${tabs === 1 ? 'tab' : 'tabs'}`
    yield { label, other: other && tabs === 1 ? summary(other) : undefined, ...atMost(afterCall, 70) }
    yield { label: '… with nothing for DSH to draw', ...atMost(atQuestion, 70) }
  }
}

async function measureOther(host) {
  await using browser = await launchBrowser()
  const samples = []
  while (samples.length < OTHER_SAMPLES) {
    const { session, call } = await inCall(host, { steps: [{ stall: 'start' }] })
    const page = await openSession(browser, host, session.id)
    await page.locator('[aria-label="Resume task"]:disabled').waitFor()
    await command(session, '/pause safe wait')
    await delay(Math.random() * POLL_MS)
    host.work.release(call.key)
    await untilPaused(session)
    const landedAt = now()
    await page.waitForFunction(() => document.querySelector('[aria-label="Resume task"]:enabled'))
    samples.push(now() - landedAt)
    await page.context().close()
  }
  return samples
}
