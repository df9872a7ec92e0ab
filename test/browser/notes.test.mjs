// The bar says all that keeps a task paused, and all that a pause leaves running.
import assert from 'node:assert/strict'
import { it } from 'node:test'
import {
  allEnded,
  bash,
  bashNeedingApproval,
  eachHost,
  isPaused,
  loop,
  nohupLoop,
  pausedAtBreakpoint,
  pauseNow,
  runCommands,
  saved,
} from '../support/index.mjs'
import { assertSound } from './soundness.mjs'
import { button, usePages } from './ui.mjs'

eachHost("the bar's notes on approvals", { permission: 'default' }, (host) => {
  const open = usePages(host)

  it('name a call that was rejected during the pause', async () => {
    const { session } = await host.run([{ calls: [bashNeedingApproval('touch ran')] }])
    const approval = await session.approval()
    await pauseNow(session, '/pause')
    await approval.reject()
    const ui = await open(session)
    await ui.says('You rejected: touch ran')
    await assertSound(ui)
    await session.command('/cancel')
  })
})

eachHost("the bar's notes", (host) => {
  const open = usePages(host)

  it('say that a timer ends only its own cause', async () => {
    const { session } = await host.run([{ status: 402 }])
    await session.until(isPaused)
    await session.command('/pause for 1h')
    const ui = await open(session)
    await ui.says(/^The timer will not resume it, since it is also paused for another reason/)
    await session.command('/cancel')
  })

  it('say that a timer runs no call at a breakpoint', async () => {
    const { session } = await pausedAtBreakpoint(host)
    await session.command('/pause for 1h')
    const ui = await open(session)
    await ui.says(/^It will not resume by itself at .* since a call needs your choice/)
    await session.command('/cancel')
  })

  it('name a loop that an earlier call left running, which the overview can kill', async (t) => {
    const calls = [bash(nohupLoop()), bash('touch ready; sleep 300')]
    const { session, cwd } = await runCommands(host, (end) => t.after(end), calls, 'count', 'ready')
    await pauseNow(session, '/pause force')
    const ui = await open(session)
    await ui.says(/^Still running in the background: /)
    await ui.overviewButton.click()
    const row = ui.overview.getByRole('listitem').filter({ hasText: 'Left over' }).last()
    await button(row, 'Kill').click()
    assert.equal(await button(row, 'Output').count(), 0)
    await button(row, 'Confirm kill').click()
    await allEnded(cwd)
    await session.command('/cancel')
  })

  it('say that a frozen command has outlived DSH', async (t) => {
    const { session, cwd } = await runCommands(host, (end) => t.after(end), [bash(loop())], 'count')
    await pauseNow(session, '/pause freeze')
    await saved(host, session.id)
    await host.restart({ signal: 'SIGKILL' })
    const ui = await open(session)
    await ui.says('Its command outlived DSH and is frozen. Either choice ends it first.')
    await assertSound(ui)
    await ui.cancel.click()
    await allEnded(cwd)
  })
})
