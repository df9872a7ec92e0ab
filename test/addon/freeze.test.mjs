import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { describe, it } from 'node:test'
import { withDeadline } from '../support/waiting.mjs'
import { startNode, startOtherHost } from './support/other-process.mjs'
import { homes, start } from './support/stand-in.mjs'

const newHome = homes()
const isWindows = process.platform === 'win32'

/** A command as DSH starts it: marked, in a session of its own. It sets its title, as npm does. */
async function startCommand(t, host) {
  const mark = randomUUID()
  const env = { ...process.env, [host.link.core.markVariable]: mark }
  const program = 'process.title = "work"; process.on("disconnect", () => process.exit()); process.send("ready")'
  return { mark, ...(await startNode(t, ['-e', program], { env, detached: true })) }
}

const isStopped = ({ pid }) => execFileSync('ps', ['-o', 'stat=', '-p', `${pid}`], { encoding: 'utf8' }).includes('T')

describe('the addon: freeze', { skip: isWindows && 'Windows has none' }, () => {
  it("stops the task's command and no other, and resume continues it", async (t) => {
    const host = start(t, newHome())
    const [own, stranger] = await Promise.all([startCommand(t, host), startCommand(t, host)])
    host.startCommand('task', own.mark)
    await host.succeed('task', 'pause freeze')
    await host.until('task', ({ phase }) => phase === 'paused')
    assert.deepEqual([own, stranger].map(isStopped), [true, false])

    await host.succeed('task', 'resume')
    await host.link.background.signal()
    assert.equal(isStopped(own), false)
  })

  it('thaws what a killed host left frozen, and nothing of a living one', async (t) => {
    const home = newHome()
    const host = start(t, home)
    const command = await startCommand(t, host)
    const other = await startOtherHost(t, home, 'task', command.mark)
    await host.link.background.once('thawAbandoned')
    assert.equal(isStopped(command), true)

    await other.kill()
    await host.link.background.once('thawAbandoned')
    assert.equal(isStopped(command), false)
  })

  it('kills a cancelled command that DSH leaves alive', async (t) => {
    const host = start(t, newHome())
    const command = await startCommand(t, host)
    host.startCommand('task', command.mark)
    assert.ok(host.service.cancel('task').ok)
    assert.deepEqual(await withDeadline(command.ended, () => 'the command to be killed'), [null, 'SIGKILL'])
  })
})

it('the addon: freeze waits for a command that it cannot find, and says so', async (t) => {
  const host = start(t, newHome())
  host.startCommand('task', randomUUID())
  await host.succeed('task', 'pause freeze')
  await host.until('task', ({ waitingFor }) => waitingFor[0]?.kind === 'unfreezable')

  host.link.gate('task', { end: { callId: 'call', failed: false, timedOut: false } })
  host.tell('task', { resultLogged: { callId: 'call' } })
  void host.link.gate('task', 'step')
  await host.until('task', ({ phase }) => phase === 'paused')
})
