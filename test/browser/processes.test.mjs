import assert from 'node:assert/strict'
import { it } from 'node:test'
import { eachHost, jobHasPrinted, subagent, work } from '../support/index.mjs'
import { gatedCommand } from './scenes.mjs'
import { assertSound } from './soundness.mjs'
import { button, resultsIn, usePages } from './ui.mjs'

const BACKGROUND = { run_in_background: true }

const statesOf = (...commands) => commands.map(({ state }) => state())

eachHost('commands and jobs', (host) => {
  const open = usePages(host)

  it('freeze in place from the Pause menu, and carry on with no choice to make', async () => {
    const session = await host.session()
    const [job, command] = [gatedCommand(session, BACKGROUND), gatedCommand(session)]
    const script = host.model.script([{ calls: [job.call, command.call] }, { stall: 'start' }])
    await session.prompt(script.prompt)
    await Promise.all([job.started(), command.started()])
    const ui = await open(session)
    await ui.modes.click()
    await ui.menuItem('Freeze').click()
    await ui.says(/safe to close the laptop/)
    await ui.says('Frozen')
    await ui.says(new RegExp(`^Frozen in the background: .*${job.name}`))
    if (!host.can.keepTimedOutCommand) await ui.says(/^DSH’s timeout ends it in \d+ /)
    assert.deepEqual(statesOf(job, command), ['frozen', 'frozen'])
    await assertSound(ui)

    await button(ui.bar, 'Resume').click()
    await ui.isQuiet()
    await command.release()
    assert.match(resultsIn(await script.requested(1))[1], /began.*\nended/)
    assert.equal(job.state(), 'running')
    await session.command('/jobs kill all')
    await session.command('/cancel')
  })

  it('are each listed once in the overview, which shows, freezes, thaws and kills just the one meant', async () => {
    const session = await host.session()
    const [first, second, below] = [1, 2, 3].map(() => gatedCommand(session, BACKGROUND))
    const held = work({ hold: true })
    const child = host.model.script([{ calls: [below.call, held] }])
    const script = host.model.script([{ calls: [first.call, second.call, subagent(child), work({ hold: true })] }])
    await session.prompt(script.prompt)
    for (const job of [first, second, below]) await job.started()
    // An idle session has no animation, which makes the page cheap.
    const ui = await open(await host.session())
    await ui.overviewButton.click()
    const jobs = ui.overview.getByRole('list', { name: 'Background jobs' }).getByRole('listitem')
    const rowOf = ({ name }) => jobs.filter({ hasText: name })
    const shows = (job, status) => rowOf(job).getByText(new RegExp(`· ${status} · \\d`)).waitFor()
    await shows(below, 'Running')
    assert.equal(await rowOf(below).count(), 1)

    await button(rowOf(below), 'Freeze').press('Enter')
    await shows(below, 'Frozen')
    assert.deepEqual(statesOf(first, below), ['running', 'frozen'])
    const { id } = (await session.state()).jobs.find(({ label }) => label.includes(first.name))
    await jobHasPrinted(host, session.id, id)
    await button(rowOf(first), 'Output').click()
    await rowOf(first).getByText(host.can.showJobOutput ? /^began / : /cannot show the output/).waitFor()
    await assertSound(ui, '.tc-dialog')
    await button(rowOf(below), 'Thaw').press('Enter')
    await shows(below, 'Running')
    assert.equal(below.state(), 'running')

    // The first job ends after one press, and the second takes its place. The page's time stands still for that.
    const { clock } = ui.page
    await clock.install({ time: Date.now() - 600_000 })
    await clock.pauseAt(Date.now())
    await button(rowOf(first), 'Kill').click()
    await first.release()
    await shows(first, 'Completed')
    await jobs.first().filter({ hasText: second.name }).getByRole('button', { name: 'Kill', exact: true }).click()
    await button(rowOf(second), 'Confirm kill').waitFor()
    await clock.runFor(3000)
    await button(rowOf(second), 'Kill').waitFor()
    assert.equal(second.state(), 'running')

    await button(rowOf(second), 'Kill').focus()
    await ui.press('Enter', 'Enter')
    await shows(second, 'Killed')
    assert.deepEqual(statesOf(second, below), ['ended', 'running'])
    await ui.hasFocus(ui.overview)
  })
})
