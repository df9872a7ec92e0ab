import assert from 'node:assert/strict'
import { it } from 'node:test'
import { bash, bodyOf, eachHost, work } from '../support/index.mjs'
import { button, pausedBefore, resultsIn, runningCall, usePages } from './ui.mjs'

eachHost('the buttons and the bar', (host) => {
  const open = usePages(host)

  it('pause a task after its call, and resume it as if nothing had happened', async () => {
    const { session, script, call } = await runningCall(host, { description: 'Run the tests' })
    const ui = await open(session)
    await ui.offers('pause', 'cancel')
    await ui.isQuiet()

    await ui.pause.click()
    await ui.says('Pausing…')
    await ui.says(/^Waiting for: Run the tests, \d+ (s|min)/)
    host.work.release(call.key)
    await ui.says('Paused')
    await ui.says(/safe to close the laptop/)
    await ui.offers('resume', 'cancel')
    await ui.hasFocus(ui.pause)
    assert.equal(await ui.page.getByText(/Deep diving/).filter({ visible: true }).count(), 0)
    assert.equal(script.requests.length, 1)

    await ui.resume.click()
    assert.deepEqual(resultsIn(await script.requested(1)), ['did the work'])
    await ui.offers()
    await ui.isQuiet()
    await ui.hasFocus(ui.resume)
  })

  it('withdraw a pending pause with Undo, and kill the call with Stop now', async () => {
    const { session, script, call } = await runningCall(host)
    const ui = await open(session)
    await ui.pause.click()
    await button(ui.bar, 'Undo').click()
    await ui.isQuiet()
    await ui.hasFocus(ui.pause)
    assert.equal((await session.state()).phase, 'running')

    await ui.pause.click()
    await button(ui.bar, 'Stop now').click()
    await host.work.aborted(call.key)
    await ui.says('Interrupted')

    await ui.resume.click()
    await ui.menuItem('Stay paused').click()
    await ui.hasFocus(ui.resume)
    assert.equal((await session.state()).phase, 'paused')

    host.work.release(call.key)
    await ui.resume.click()
    await ui.menuItem('Run again').click()
    assert.deepEqual(resultsIn(await script.requested(1)), ['did the work'])
    assert.deepEqual(host.work.runs(call.key), { started: 2, finished: 1, aborted: 1 })
  })

  it('cut the answer off from the Pause menu, and ask for it again on resume', async () => {
    const { session, script } = await host.run([{ text: 'A long answer', stall: 'middle' }])
    await script.requested(0)
    const ui = await open(session)
    await ui.modes.click()
    await ui.menuItem('Safe stop').click()
    await script.closed(0)
    await ui.says('Paused')

    script.release(0)
    await button(ui.bar, 'Resume').click()
    await script.requested(0, 2)
    const [first, second] = script.transcript()
    assert.deepEqual(second, first)
    await ui.page.getByText('A long answer').waitFor()
  })

  it('run one held call and skip another, by keyboard alone', async () => {
    const [wanted, unwanted] = [work({ description: 'Build' }), work({ description: 'Deploy' })]
    const { session, script } = await pausedBefore(host, [wanted, unwanted])
    const ui = await open(session)
    await button(ui.bar, 'Resume').focus()
    await ui.press('Tab', 'Tab', 'ArrowRight')
    await ui.hasFocus(ui.bar.getByRole('radiogroup', { name: 'Deploy' }).getByRole('radio', { name: 'Skip' }))
    await ui.press('Shift+Tab', 'Shift+Tab', 'Enter')

    const [first, second] = resultsIn(await script.requested(1))
    assert.equal(first, 'did the work')
    assert.match(second, /skip/i)
    assert.equal(host.work.runs(unwanted.key).started, 0)
    await ui.hasFocus(ui.pause)
  })

  it('toggle the pause with F8, which asks before it runs a held call', async () => {
    const held = work()
    const { session, script, call } = await runningCall(host, { later: [held] })
    const ui = await open(session)
    await ui.offers('pause', 'cancel')
    await ui.page.getByRole('textbox').last().focus()
    await ui.press('F8')
    await ui.says('Pausing…')
    host.work.release(call.key)
    await ui.says('Paused')

    await ui.press('F8')
    await ui.hasFocus(ui.menuItem('Run'))
    await ui.press('Escape')
    await ui.hasFocus(ui.resume)
    await ui.press('F8', 'ArrowDown', 'Enter')
    assert.match(resultsIn(await script.requested(1))[1], /skip/i)
    assert.equal(host.work.runs(held.key).started, 0)
  })

  it('never run a call that the user has not seen', async () => {
    const [seen, unseen] = [work({ hold: true }), work({ description: 'Unseen' })]
    const { session, script } = await host.run([{ calls: [seen] }, { calls: [unseen], stall: 'start' }])
    await host.work.started(seen.key)
    await session.command('/pause force')
    const ui = await open(session)
    await ui.says('Interrupted')

    // The click is slow to arrive, and meanwhile the task moves on to another pause.
    const movedOn = Promise.withResolvers()
    await ui.page.route('**/api/task-control', async (route) => {
      if (JSON.parse(bodyOf(route.request())).action.op === 'resume') await movedOn.promise
      await route.continue()
    })
    await button(ui.bar, 'Resume').click()
    await session.command('/resume skip')
    await script.requested(1)
    await session.command('/pause safe wait')
    script.release(1)
    await ui.says('Unseen')
    await ui.says('Paused')
    movedOn.resolve()

    await ui.says(/^Other calls are waiting now/)
    assert.equal(host.work.runs(unseen.key).started, 0)
  })

  it('show what a cancel killed and left, and drop the queued message on request', async () => {
    const { session, script, call } = await runningCall(host, { description: 'Migrate the database' })
    const queued = host.model.script()
    await session.prompt(queued.prompt)
    const ui = await open(session)
    await ui.cancel.click()
    await host.work.aborted(call.key)
    await ui.says('Killed 1 call. Check for side effects.')
    await ui.says('Migrate the database')

    await button(ui.bar, 'Drop queued messages').click()
    await ui.says('Dropped 1 queued message.')
    await button(ui.bar, 'Dismiss').click()
    await ui.isQuiet()

    const next = host.model.script()
    await session.prompt(next.prompt)
    await next.requested(0)
    assert.deepEqual([script.requests.length, queued.requests.length], [1, 0])
  })

  it('name a background job instead of calling it safe to close the laptop', async () => {
    const call = work({ hold: true })
    const { session } = await host.run([{ calls: [bash('sleep 600', { run_in_background: true }), call] }])
    await host.work.started(call.key)
    await session.command('/pause force')
    const ui = await open(session)
    await ui.says('Paused')
    await ui.says(/^Still running in the background: .*sleep 600/)
    assert.doesNotMatch(await ui.bar.innerText(), /safe to close/)
  })

  it('use a new default mode as soon as it is chosen in the settings', async (t) => {
    t.after(() => host.route({ action: { op: 'settings', changes: { defaultMode: 'safe' } } }))
    const { session, call } = await runningCall(host)
    const ui = await open(session)
    await ui.openSettings()
    await button(ui.page, 'Default pause mode Safe').press('Enter')
    await ui.press('Escape')
    await ui.hasFocus(button(ui.page, 'Default pause mode Safe'))
    await ui.press('Enter', 'End', 'Enter')
    await ui.hasFocus(button(ui.page, 'Default pause mode Force'))
    await ui.press('Escape')

    await ui.pause.click()
    await host.work.aborted(call.key)
    await ui.says(/^Force pause/)
  })
})
