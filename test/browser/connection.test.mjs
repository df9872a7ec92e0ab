import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { it } from 'node:test'
import { bodyOf, eachHost, work } from '../support/index.mjs'
import { button, pausedBefore, resultsIn, runningCall, setVisibility, usePages } from './ui.mjs'

const isPoll = (request) => request.url().endsWith('/api/task-control') && JSON.parse(bodyOf(request)).action.op === 'poll'
const isLongPoll = (request) => isPoll(request) && JSON.parse(bodyOf(request)).action.version !== undefined

/** DSH's hot reload holds a connection for each tab, so with it on, DSH itself cannot open a sixth. */
const hotReload = (isOn) => ({ id: 'client-hmr', disabled: !isOn })

/** The tabs that poll while `ui` makes two polls, which is at least one whole wait. */
async function pollersBeside(ui) {
  const pages = new Set()
  const note = (request) => isPoll(request) && pages.add(request.frame().page())
  ui.page.context().on('request', note)
  for (let polls = 0; polls < 2; polls += 1) {
    await ui.page.waitForRequest(isLongPoll)
  }
  ui.page.context().off('request', note)
  return pages
}

eachHost('the connection to the host', { rows: [hotReload(false)] }, (host) => {
  const open = usePages(host)

  /** One tab for each session, in one window. */
  async function openTabs(sessions) {
    const tabs = []
    for (const session of sessions) tabs.push(await open(session, { context: tabs[0]?.page.context() }))
    return tabs
  }

  it('shows a pause in a second tab and after a reload, and either tab resumes it', async () => {
    const { session, script, call } = await runningCall(host)
    const [first, second] = await openTabs([session, session])
    await first.pause.click()
    await second.says('Pausing…')
    host.work.release(call.key)
    await first.says('Paused')

    await first.page.reload()
    await first.says('Paused')
    await second.resume.click()
    await script.requested(1)
    await first.isQuiet()
  })

  it('is one poll for eight tabs, which passes on when its tab hides or closes', async () => {
    const [{ session }, other] = [await runningCall(host), await runningCall(host)]
    // Idle sessions have no animation, which makes the tabs cheap.
    const idle = await host.session()
    const tabs = await openTabs([idle, idle, idle, idle, idle, idle, session, other.session])
    const [first, second] = tabs
    const [seventh, last] = tabs.slice(-2)
    await last.offers('pause', 'cancel')

    const watched = [idle.id, session.id, other.session.id].toSorted().join()
    await first.page.waitForRequest((sent) => isPoll(sent) && JSON.parse(bodyOf(sent)).action.watch.join() === watched)
    assert.equal((await pollersBeside(first)).size, 1)

    // DSH's own Stop button is a request like any other, and gets through.
    await last.page.getByRole('button', { name: /^Stop/ }).click()
    await host.work.aborted(other.call.key)

    await setVisibility(first, 'hidden')
    assert.equal((await pollersBeside(second)).size, 1)
    await second.page.close()
    await session.command('/pause force')
    await seventh.says('Paused')
    await setVisibility(first, 'visible')
    await button(first.page, 'Tasks 1 paused').waitFor()
  })

  it('greys the buttons while the host is away, and resumes the task when it is back', async () => {
    const call = work()
    const { session, script } = await pausedBefore(host, [call])
    await runningCall(host)
    const ui = await open(session)
    await ui.says(/safe to close/)

    await host.stop('SIGKILL')
    await ui.says(/^Cannot reach DSH/)
    await ui.offers()
    await host.restart()
    await ui.says(/^DSH has closed this task/)
    await ui.offers('resume', 'cancel')

    await ui.bar.getByRole('radio', { name: 'Skip' }).check()
    await button(ui.bar, 'Resume').click()
    const request = await script.requested(1)
    assert.match(JSON.stringify(request.messages), /skip/i)
    assert.notDeepEqual(resultsIn(request), ['did the work'])
    assert.equal(host.work.runs(call.key).started, 0)

    await ui.overviewButton.click()
    await ui.overview.getByText(/^Paused.*DSH stopped while it ran/).first().waitFor()
  })

  it('holds no connection when DSH’s hot reload leaves only one', async () => {
    await host.restart({ rows: [hotReload(true)] })
    const { session } = await runningCall(host)
    const idle = await host.session()
    const [shown, ...hidden] = await openTabs([session, idle, idle, idle, idle])
    for (const tab of hidden) await setVisibility(tab, 'hidden')

    let shortInARow = 0
    await shown.page.waitForRequest((request) => {
      if (isPoll(request)) shortInARow = isLongPoll(request) ? 0 : shortInARow + 1
      return shortInARow === 6
    })
    await session.command('/pause force')
    await shown.says('Paused')

    await hidden[0].page.close()
    await shown.page.waitForRequest(isLongPoll)
  })

  it('says why the plugin is off when it has no addon for the platform', async () => {
    await host.stop()
    rmSync(join(host.pluginDir, 'dist/addon'), { recursive: true })
    await host.restart()
    const { reply } = await host.route({ lang: 'en', action: { op: 'poll' } })
    const ui = await open((await runningCall(host)).session)
    await ui.says(reply.error)
    await ui.offers()

    await button(ui.bar, 'Dismiss').click()
    await ui.isQuiet()
    assert.equal(await ui.pause.getAttribute('title'), reply.error)
  })
})
