import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { it } from 'node:test'
import { askUser, bashNeedingApproval, eachHost, subagent, work } from '../support/index.mjs'
import { button, resultsIn, usePages } from './ui.mjs'

eachHost('where a panel replaces the input bar', { permission: 'default' }, (host) => {
  const open = usePages(host)

  it('a task that asks a question pauses at once, and keeps the answer until it resumes', async () => {
    const { session, script } = await host.run([{ calls: [askUser('Which one?', ['Left', 'Right'])] }])
    const question = await session.question()
    const ui = await open(session)
    await ui.page.getByText('Which one?', { exact: true }).filter({ visible: true }).first().waitFor()
    await ui.pause.click()
    await ui.says(/^You can answer now/)

    await question.answer('Right')
    await ui.page.locator('[data-slot="conversation.input.right"]').getByRole('group').waitFor()
    await ui.says('Paused')
    await ui.hasFocus(ui.resume)
    assert.equal(script.requests.length, 1)
    await button(ui.bar, 'Resume').click()
    assert.match(resultsIn(await script.requested(1))[0], /Right/)
  })

  it('a task that waits for an approval pauses and resumes, and then runs the approved call', async () => {
    const { session, script } = await host.run([{ calls: [bashNeedingApproval('touch approved')] }])
    const ui = await open(session)
    const allow = ui.page.getByRole('button', { name: /^Allow/ })
    await allow.waitFor()
    await ui.pause.click()
    await ui.says('Paused')
    await button(ui.bar, 'Resume').click()
    await ui.isQuiet()
    await ui.hasFocus(ui.pause)

    await allow.click()
    await script.requested(1)
    assert.ok(existsSync(join(session.cwd, 'approved')))
  })

  it('a subagent pauses alone in its own session, and points to its parent when that is paused', async () => {
    const call = work({ hold: true })
    const child = host.model.script([{ calls: [call] }, { text: 'Report', stall: 'start' }])
    const { session, script } = await host.run([{ calls: [subagent(child)] }, { stall: 'start' }])
    await host.work.started(call.key)
    const ui = await open(session)
    await ui.overviewButton.click()
    await ui.overview.getByRole('listitem').filter({ hasText: 'Subagent' }).getByRole('button').first().click()
    await ui.page.getByText(call.key).first().waitFor()

    await ui.pause.click()
    await ui.says('Pausing…')
    host.work.release(call.key)
    await ui.says('Paused')
    assert.equal((await session.state()).paused, false)
    assert.equal(child.requests.length, 1)
    await ui.resume.click()
    await child.requested(1)

    await session.command('/pause safe stop')
    await ui.says(/^With its parent task/)
    await button(ui.bar, 'Open parent task').click()
    await ui.page.getByText(script.prompt).first().waitFor()
    await ui.says(/^Safe stop/)
  })
})
