import assert from 'node:assert/strict'
import { it } from 'node:test'
import { eachHost, startHost } from '../support/index.mjs'
import { startProxy } from '../support/proxy.mjs'
import { resultsIn, runningCall, usePages } from './ui.mjs'

eachHost('behind a reverse proxy', (host) => {
  const open = usePages(host)
  const skip = !host.can.serveBelowPath && "DSH's own page does not load below a path"

  it('two hosts below two paths of one origin each show and control their own task', { skip }, async (t) => {
    const other = await startHost(host.version)
    t.after(() => other.close())
    const proxy = await startProxy({ '/team/dsh/': host, '/other/': other })
    t.after(() => proxy.close())
    const [task, otherTask] = [await runningCall(host), await runningCall(other)]
    const ui = await open(task.session, { url: proxy.loginUrl('/team/dsh/') })
    await ui.offers('pause', 'cancel')
    const otherUi = await open(otherTask.session, { url: proxy.loginUrl('/other/'), context: ui.page.context(), host: other })
    await otherUi.offers('pause', 'cancel')

    await ui.pause.click()
    host.work.release(task.call.key)
    await ui.says('Paused')
    await otherTask.session.command('/pause force')
    await otherUi.offers('resume', 'cancel')
    await ui.resume.click()
    assert.deepEqual(resultsIn(await task.script.requested(1)), ['did the work'])
    assert.deepEqual(proxy.strays.filter((url) => url.includes('task-control')), [])
  })
})
