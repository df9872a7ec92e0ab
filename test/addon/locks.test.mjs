import assert from 'node:assert/strict'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { startOtherHost } from './support/other-process.mjs'
import { homes, start } from './support/stand-in.mjs'

const newHome = homes()

async function assertHeldElsewhere(host) {
  assert.equal(host.service.state('task').phase, 'paused')
  assert.match((await host.command('task', 'cancel')).text, /Another DSH process has this task/)
}

describe('the addon: locks', () => {
  it('leaves a task to the process that has it, until that is killed', async (t) => {
    const home = newHome()
    const other = await startOtherHost(t, home, 'task')
    const host = start(t, home)
    await assertHeldElsewhere(host)

    await other.kill()
    await host.succeed('task', 'cancel')
    assert.deepEqual(readdirSync(join(host.folder, 'tasks')), [])
  })

  it('hands a task from one instance in a process to the next', async (t) => {
    const home = newHome()
    const [first, second] = [start(t, home), start(t, home)]
    await first.pauseBeforeCall('task')
    await assertHeldElsewhere(second)

    await first.close()
    second.open('task')
    await assertHeldElsewhere(start(t, home))
  })
})
