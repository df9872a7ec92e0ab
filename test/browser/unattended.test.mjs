import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { it } from 'node:test'
import { bodyOf, eachHost, isPaused, NEVER_RAN, RAN_ONCE, recordPath, work } from '../support/index.mjs'
import { BUSY_FOR_LONG, failsAtFirst, NO_RETRIES } from './scenes.mjs'
import { assertSound } from './soundness.mjs'
import { button, pausedBefore, resultsIn, setVisibility, usePages } from './ui.mjs'

/** Stands in for the system's notifications, which headless Chromium lacks. Returns what was shown, by any tab. */
async function recordNotifications(tabs) {
  const shown = []
  await tabs[0].page.context().exposeFunction('notified', (body) => shown.push(body))
  for (const { page } of tabs) {
    await page.evaluate(() => {
      window.Notification = class extends EventTarget {
        static permission = 'granted'
        static requestPermission = async () => this.permission
        constructor(_title, { body }) {
          super()
          void window.notified(body).then((count) => (window.notifications = count))
        }
      }
    })
  }
  return shown
}

eachHost('an unattended task', { rows: [NO_RETRIES] }, (host) => {
  const open = usePages(host)

  it('takes a budget and a breakpoint before it starts, then steps and pauses for a time, by keyboard', async () => {
    const [first, push, held] = [work(), work({ description: 'git push' }), work({ hold: true })]
    const script = host.model.script([{ calls: [first] }, { calls: [push] }, { calls: [held] }])
    const session = await host.session()
    const ui = await open(session)
    await ui.offers()
    await ui.fillIn('Set a budget', '20')
    await ui.page.getByRole('form').getByRole('alert').waitFor()
    await assertSound(ui, '.tc-popup')
    await ui.press('Backspace', 'Backspace', ...'1 step', 'Enter')
    await ui.limits.getByText('Pauses after 1 step').waitFor()
    await ui.hasFocus(ui.modes)
    await ui.press('Enter')
    await assertSound(ui, '.tc-popup')
    await ui.press('ArrowDown', 'Enter', ...'git push', 'Shift+Tab', ...'work', 'Enter')
    await ui.limits.getByText('work git push').waitFor()
    await ui.isQuiet()
    await assertSound(ui)

    await session.prompt(script.prompt)
    await ui.says(/^Budget used up/)
    await ui.says('Paused')
    assert.equal(script.requests.length, 1)
    await ui.resume.click()
    await ui.says(/^At a breakpoint: work git push/)
    await ui.says('Breakpoint')
    await ui.says(/safe to close/)
    assert.deepEqual(host.work.runs(push.key), NEVER_RAN)
    await assertSound(ui)

    await button(ui.bar, 'Step').press('Enter')
    await ui.says(/^One step at a time/)
    await ui.says('Paused')
    assert.deepEqual([host.work.runs(push.key), script.requests.length], [RAN_ONCE, 2])
    await button(ui.limits, 'Clear budgets and breakpoints').press('Enter')
    await ui.limits.waitFor({ state: 'hidden' })

    const hoursAway = new Date().getHours() < 12 ? '17:59' : '05:59'
    await ui.modes.press('Enter')
    await ui.press('Enter', ...hoursAway, 'Shift+Tab', 'ArrowRight')
    await assertSound(ui, '.tc-popup')
    await ui.press('Tab', 'Enter')
    await ui.says(new RegExp(`^Resumes by itself at .*${hoursAway}, in \\d`))
    await ui.hasFocus(ui.modes)
    await assertSound(ui)
    await ui.fillIn('Timed pause', '1s')
    await host.work.started(held.key)
    await ui.isQuiet()
    await session.command('/cancel')
  })

  it('counts down to a retry, and says why it paused when the model will not answer', async (t) => {
    const setAttempts = (most) => host.route({ action: { op: 'settings', changes: { 'recovery.maxAttempts': most } } })
    t.after(() => setAttempts(null))
    const answers = [BUSY_FOR_LONG, { status: 401 }, { status: 402 }, { status: 503 }, { text: 'At last' }]
    const { session, script } = await host.run([(_, attempt) => answers[attempt - 1]])
    const ui = await open(session)
    await ui.says(/^Attempt 1 of 6 in \d+ min/)
    await assertSound(ui)
    await setAttempts(0)
    await button(ui.bar, 'Retry now').click()

    for (const cause of [/^API key refused/, /^Balance used up/, /^Model out of reach/]) {
      await ui.says(cause)
      await ui.says('Paused')
      await ui.says((await session.state()).pause.detail)
      await button(ui.bar, 'Resume').click()
    }
    await ui.page.getByText('At last').waitFor()
    const [sent, ...again] = script.transcript()
    assert.deepEqual(again, [sent, sent, sent, sent])
  })

  it('follows the settings page, which saves as one types, shows a refusal and resets a template', async () => {
    const { session, script } = await pausedBefore(host, [work()])
    const shown = await host.session()
    const ui = await open(shown)
    const { page } = ui
    const saved = () => page.waitForResponse((response) => bodyOf(response.request()).includes('"op":"settings"'))
    const settings = async () => (await host.route({ action: { op: 'poll' } })).snapshot.settings
    const defaults = await settings()
    await ui.openSettings()
    const attempts = page.getByRole('textbox', { name: 'Retries before pausing' })
    await attempts.fill('500')
    await page.getByRole('alert').getByText(/recovery\.maxAttempts/).waitFor()
    await Promise.all([saved(), attempts.fill('6')])
    await page.getByRole('switch', { name: 'Pause on repetition' }).press('Space')
    await page.getByRole('switch', { name: 'Pause on repetition', checked: true }).waitFor()
    assert.deepEqual((await settings()).recovery, { ...defaults.recovery, pauseOnRepetition: true })

    const template = page.getByRole('textbox', { name: 'Call skipped', exact: true })
    const reset = button(page, 'Reset Call skipped')
    assert.ok(await reset.isDisabled())
    await Promise.all([saved(), template.fill('Not today.')])
    await session.command('/resume skip')
    assert.match(resultsIn(await script.requested(1))[0], /^(Error: )?Not today\./)
    await reset.click()
    await template.filter({ hasText: defaults.templates.skipped }).waitFor()
    await ui.hasFocus(reset.and(page.locator('[aria-disabled="true"]')))
    await assertSound(ui, '.tc-settings')
    assert.deepEqual((await settings()).templates, defaults.templates)

    await ui.press('Escape')
    const same = work()
    const looping = host.model.script(Array.from({ length: 12 }, () => ({ calls: [same] })))
    await shown.prompt(looping.prompt)
    await ui.says(/^Repeating itself/)
    assert.equal(host.work.runs(same.key).started, 10)
  })

  it('is reported once when it pauses, recovers or fails, though every tab is hidden', async () => {
    const old = await host.run([{ status: 401 }])
    await old.session.until(isPaused)
    const idle = await host.session()
    const first = await open(idle)
    const second = await open(idle, { context: first.page.context() })
    const shown = await recordNotifications([first, second])
    const count = (total) => Promise.any([first, second].map(({ page }) =>
      page.waitForFunction((n) => window.notifications >= n, total, { polling: 50 })))
    await second.openSettings()
    const toggle = second.page.getByRole('switch', { name: 'Notifications in this browser' })
    await second.page.evaluate(() => (Notification.permission = 'denied'))
    await toggle.click()
    await second.page.getByRole('alert').getByText(/did not allow notifications/).waitFor()
    await second.page.evaluate(() => (Notification.permission = 'granted'))
    await toggle.check()
    for (const tab of [first, second]) await setVisibility(tab, 'hidden')

    await pausedBefore(host, [work()])
    await host.run([{ status: 402 }])
    await count(1)
    await host.run([{ status: 400 }])
    await count(2)
    const { session } = await host.run([failsAtFirst(BUSY_FOR_LONG, { calls: [work({ hold: true })] })])
    await session.until(({ retry }) => retry)
    await session.command('/resume')
    await count(3)
    const openings = shown.map((body) => body.match(/^(Paused: .*|\w+)/)[0])
    assert.deepEqual(openings, ['Paused: Balance used up', 'Failed', 'Recovered'])
  })

  it('says so when its record is unreadable, and the overview counts the stored tasks that it leaves out', async () => {
    const { session } = await pausedBefore(host, [work()])
    await session.until(({ pause }) => pause.safeToClose)
    await host.setPluginLoaded(false)
    const record = readFileSync(recordPath(host, session.id), 'utf8')
    for (let copy = 0; copy < 510; copy += 1) {
      // With no home, a record is not checked against DSH's sessions.
      const sessionId = `copy-${copy}`
      writeFileSync(recordPath(host, sessionId), JSON.stringify({ ...JSON.parse(record), sessionId, home: undefined }))
    }
    writeFileSync(recordPath(host, session.id), record.slice(0, 80))
    await host.setPluginLoaded(true)

    const ui = await open(session)
    await ui.says(/^Its saved state could not be read/)
    await ui.bar.getByRole('alert').getByText(/set aside as/).waitFor()
    await assertSound(ui)
    await ui.overviewButton.click()
    await ui.page.locator('.tc-overview-body > .tc-note', { hasText: /^\d+ older tasks not shown/ }).waitFor()
  })
})
