import assert from 'node:assert/strict'
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { it } from 'node:test'
import { addLargeIgnoredFolder, bash, bodyOf, eachHost, work } from '../support/index.mjs'
import { changeSettings, followUps, git, inRepository, startedTask, suggesting } from '../support/planning.mjs'
import { assertSound } from './soundness.mjs'
import { button, usePages } from './ui.mjs'

const HTML = '<img src=x onerror="window.wasRun = true"><b>bold</b>'

const rowOf = (ui, title) => ui.followUps.getByRole('group', { name: title, exact: true })
const headOf = (ui, expanded) => ui.followUps.getByRole('button', { name: /^Follow-ups/, expanded })

eachHost('follow-ups in the browser', (host) => {
  const open = usePages(host)

  /** A task that waits to be released, and then writes a file of its name. */
  function followUp(name, title = `Write ${name}`) {
    const call = work({ hold: true })
    const script = host.model.script([{ calls: [call] }, { calls: [bash(`echo 1 > ${name}.txt`)] }, { text: title }])
    return { name, title, call, script, suggestion: { title, prompt: script.prompt, branch: name } }
  }

  it('shows nothing until asked, then starts, saves and dismisses by keyboard on a phone', async () => {
    const { session, script } = await inRepository(host)
    const [first, second] = [followUp('first', HTML), followUp('second')]
    const offer = { ...suggesting(first.suggestion, second.suggestion), stall: 'start' }
    const calls = host.model.suggestions(script, [offer])
    await session.prompt(script.prompt)
    await script.requested(0)
    await session.idle()
    const ui = await open(session, { width: 400, theme: 'dark' })
    const { page } = ui

    // Leaves first, so that only the requests of one start are counted.
    await page.goto('about:blank')
    const asked = []
    page.on('request', (request) => request.url().endsWith('/api/task-control') && asked.push(JSON.parse(bodyOf(request))))
    await Promise.all([page.waitForResponse((got) => bodyOf(got.request()).includes('"plan"')), page.goBack()])
    await ui.pause.waitFor()
    assert.equal(asked[0].action?.op, 'poll')
    assert.equal(asked.filter(({ plan }) => plan).length, 1)
    assert.equal(await ui.followUps.count(), 0)
    assert.equal(calls.requests.length, 0)

    await session.command('/tasks strat')
    await ui.followUps
      .getByRole('alert')
      .getByText(/"start"/)
      .waitFor()
    await button(ui.followUps, 'Dismiss').press('Enter')
    await ui.followUps.waitFor({ state: 'hidden' })
    await ui.hasFocus(ui.pause)

    const command = session.command('/tasks')
    await ui.followUps.getByRole('status').getByText('Thinking of next tasks…').waitFor()
    calls.release(0)
    await command
    await rowOf(ui, second.title).waitFor()
    assert.equal(await button(ui.followUps, 'Save as card').count(), 0)
    await changeSettings(host, { 'board.enabled': true })
    await button(rowOf(ui, second.title), 'Save as card').press('Enter')
    await ui.hasFocus(button(ui.followUps, 'On the board'))
    const { view: board } = await host.route({ plan: { board: { sessionId: session.id, action: { op: 'get' } } } })
    assert.deepEqual(
      board.cards.map(({ title, note }) => [title, note]),
      [[second.title, second.script.prompt]],
    )
    await changeSettings(host, { 'board.enabled': null })
    await button(ui.followUps, HTML).press('Enter')
    await assertSound(ui)

    await button(rowOf(ui, HTML), 'Start').press('Enter')
    await host.work.started(first.call.key)
    await rowOf(ui, HTML).getByText('task/first').waitFor()
    await ui.hasFocus(button(ui.followUps, HTML))
    await button(ui.followUps, 'Cancel task').press('Enter')
    await rowOf(ui, HTML)
      .getByText(/^Stopped at/)
      .waitFor()
    await ui.hasFocus(button(ui.followUps, HTML))
    await button(ui.followUps, 'Result').press('Enter')
    await assertSound(ui)
    const worktree = join(session.cwd, '.agents/worktrees/task/first')
    await button(ui.followUps, 'Remove worktree').press('Enter')
    await button(ui.followUps, 'Restore worktree').press('Enter')
    await button(ui.followUps, 'Remove worktree').waitFor()
    addLargeIgnoredFolder(worktree, 'cache')
    await button(ui.followUps, 'Remove worktree').press('Enter')
    await ui.followUps.getByRole('alert').getByText(/over 100 MB/).waitFor()
    await assertSound(ui)
    await button(ui.followUps, 'Remove anyway').press('Enter')
    await ui.followUps.getByText('Worktree removed').waitFor()
    await ui.hasFocus(button(ui.followUps, HTML))
    assert.equal(existsSync(worktree), false)
    assert.equal(await page.locator('.tc-root :is(img, b)').count(), 0)

    // It makes room for the session's own next task.
    await session.prompt(host.model.script([{ stall: 'start' }]).prompt)
    await headOf(ui, false).waitFor()
    await button(ui.followUps, 'Dismiss suggestions').press('Enter')
    await ui.hasFocus(button(ui.followUps, 'Follow-ups 1 ended'))
    assert.equal(second.script.requests.length, 0)
    await session.command('/cancel')
  })

  it('runs three suggestions in three worktrees, linked both ways, also after a restart', async () => {
    const { session, script } = await inRepository(host, [{ text: 'The parent is done.' }])
    const tasks = ['one', 'two', 'three'].map((name) => followUp(name))
    const [one, two] = tasks
    const later = host.model.script()
    host.model.suggestions(script, [suggesting(...tasks.map(({ suggestion }) => suggestion))])
    host.model.suggestions(later, [suggesting({ title: 'For later', prompt: 'Not yet.', branch: 'later' })])
    writeFileSync(join(session.cwd, 'draft.txt'), 'uncommitted')
    const ui = await open(session)
    const { page } = ui
    await ui.openSettings()
    await page.getByRole('switch', { name: 'Suggest follow-ups after each turn' }).click()
    await page.getByRole('switch', { name: 'Suggest follow-ups after each turn', checked: true }).waitFor()
    await button(page, 'More follow-up settings').click()
    await assertSound(ui, '.tc-settings')
    await ui.press('Escape')

    await session.prompt(script.prompt)
    await button(ui.followUps, 'Start all').dblclick()
    for (const { call } of tasks) await host.work.started(call.key)
    for (const { title, name } of tasks) await rowOf(ui, title).getByText(`task/${name}`).waitFor()
    await ui.followUps.getByText(/uncommitted work stayed behind/).waitFor()

    await button(rowOf(ui, two.title), 'Pause task').click()
    await rowOf(ui, two.title)
      .getByText(/^Pausing…/)
      .waitFor()
    for (const { call } of tasks) host.work.release(call.key)
    await button(ui.followUps, 'Follow-ups 1 paused · 2 ended').waitFor()
    assert.equal(two.script.requests.length, 1)
    await assertSound(ui)
    await button(rowOf(ui, two.title), 'Resume task').click()

    for (const { title, name } of tasks) {
      await rowOf(ui, title)
        .getByText(/^Finished at .* 1 file changed$/)
        .waitFor()
      assert.equal(git(join(session.cwd, '.agents/worktrees/task', name), 'status', '--short'), `?? ${name}.txt`)
    }
    assert.equal(git(session.cwd, 'status', '--short'), '?? draft.txt')
    await button(rowOf(ui, one.title), 'Result').click()
    await rowOf(ui, one.title).getByRole('listitem').getByText('one.txt').waitFor()
    await button(ui.followUps, 'Remove worktree').click()
    await ui.followUps
      .getByRole('alert')
      .getByText(/uncommitted changes/)
      .waitFor()

    await session.prompt(later.prompt)
    await rowOf(ui, 'For later').waitFor()
    await host.restart()
    await page.goto(host.loginUrl)
    await button(rowOf(ui, 'For later'), 'Start').waitFor()
    await button(ui.followUps, one.title).click()
    await ui.origin.getByText('task/one').waitFor()

    const [again, busy] = [host.model.script([{ calls: [bash('touch again.txt')] }]), work({ hold: true })]
    await page.locator('[data-composer-seat]').getByRole('textbox').fill(again.prompt)
    await ui.press('Enter')
    await again.requested(1)
    const { view } = await startedTask(host, (await followUps(host, session.id)).view.started[0])
    assert.ok(existsSync(join(view.worktree.path, 'again.txt')))

    await ui.origin.getByText('Idle').waitFor()
    await session.prompt(host.model.script([{ calls: [busy] }]).prompt)
    await ui.origin.getByText('Running').waitFor()
    await assertSound(ui)
    await ui.origin.getByRole('button').click()
    await headOf(ui, false).click()
    await rowOf(ui, one.title)
      .getByText(/2 files changed$/)
      .waitFor()
    await session.command('/cancel')
  })
})
