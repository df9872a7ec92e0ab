import assert from 'node:assert/strict'
import { it } from 'node:test'
import { eachHost } from '../support/index.mjs'
import { button, runningCall, usePages } from './ui.mjs'

eachHost('the overview', (host) => {
  const open = usePages(host)
  const rowsOf = (ui, text) => ui.overview.getByRole('listitem').filter({ hasText: text })

  it('pauses and resumes every task, by keyboard alone', async () => {
    const tasks = [await runningCall(host), await runningCall(host)]
    const ui = await open(tasks[0].session)
    await ui.overviewButton.press('Enter')
    await ui.overview.getByText('2 running').waitFor()
    await ui.press('Tab', 'Enter')
    await rowsOf(ui, 'Pausing…').nth(1).waitFor()
    for (const { call } of tasks) host.work.release(call.key)
    await ui.overview.getByText('2 paused', { exact: true }).waitFor()
    assert.deepEqual(tasks.map(({ script }) => script.requests.length), [1, 1])

    await ui.press('Shift+Tab')
    await ui.hasFocus(button(ui.overview, 'Cancel task').last())
    await ui.press('Tab', 'Tab', 'Enter')
    for (const { script } of tasks) await script.requested(1)
    await ui.overview.getByText('No task is running or paused.').waitFor()
    await ui.press('Escape')
    await ui.hasFocus(ui.overviewButton)
  })

  it('controls a task that is not open, which the sidebar marks while it is paused', async () => {
    const { session, call } = await runningCall(host)
    const failed = await host.run([{ status: 400 }])
    await failed.session.until(({ failure }) => failure)
    const ui = await open(failed.session)
    await ui.overviewButton.click()
    await button(rowsOf(ui, 'Failed'), 'Dismiss').click()
    await ui.hasFocus(ui.overview)

    await button(ui.overview, 'Pause modes').click()
    await ui.menuItem('Force pause').click()
    await host.work.aborted(call.key)
    await button(ui.page, 'Tasks 1 paused').waitFor()
    if (host.can.markSidebarRow) await ui.page.getByRole('treeitem', { name: /^Paused/ }).waitFor()

    await button(ui.overview, 'Cancel task').click()
    await rowsOf(ui, 'Cancelled').waitFor()
    await session.idle()
  })

  it('lists 200 tasks, and redraws only the one that changes', async () => {
    const tasks = []
    while (tasks.length < 200) tasks.push(...await Promise.all(Array.from({ length: 10 }, () => runningCall(host))))
    const [oldest] = tasks
    const ui = await open(oldest.session)
    await ui.overviewButton.click()
    const rows = ui.page.locator('.tc-row')
    await rows.nth(199).waitFor({ state: 'attached' })
    await rows.last().locator('[data-control="cancel"]').scrollIntoViewIfNeeded()

    const changedRows = await rows.first().evaluateHandle(({ parentElement: list }) => {
      const changed = new Set()
      const note = ({ target }) => changed.add((target.closest ? target : target.parentElement).closest('.tc-row'))
      new MutationObserver((records) => records.forEach(note))
        .observe(list, { subtree: true, childList: true, attributeFilter: ['data-status'] })
      return changed
    })
    await oldest.session.command('/pause force')
    await ui.overview.getByText('199 running · 1 paused').waitFor()
    assert.equal(await changedRows.evaluate(({ size }) => size), 1)
  })
})
