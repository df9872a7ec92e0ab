import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { setTimeout } from 'node:timers/promises'
import { withDeadline } from '../support/waiting.mjs'
import { startNode, startOtherHost } from './support/other-process.mjs'
import { homes, start } from './support/stand-in.mjs'

const newHome = homes()
const isWindows = process.platform === 'win32'

/** A command as DSH starts it: marked, in a session of its own. It sets its title, as npm does. */
async function startCommand(t, host, mark, setUp = '') {
  const env = { ...process.env, [host.link.core.markVariable]: mark }
  const program = 'process.title = "work"; process.on("message", () => process.send("here")); process.send("ready")'
  return startNode(t, ['-e', setUp + program], { env, detached: true })
}

/** Windows has no such state to look at, so there it is a process that does not answer. */
async function isStopped({ pid, proceed }) {
  if (!isWindows) return execFileSync('ps', ['-o', 'stat=', '-p', `${pid}`], { encoding: 'utf8' }).includes('T')
  return Promise.race([proceed().then(() => false, () => true), setTimeout(1000, true)])
}

/** Windows has no signals, and no way to ask a process to end. */
const endedBy = (signal) => (isWindows ? [1, null] : [null, signal])

describe('the addon: freeze', () => {
  it("stops the task's command and no other, and resume continues it", async (t) => {
    const host = start(t, newHome())
    const [own, stranger] = await Promise.all(['task', 'other'].map((id) => startCommand(t, host, host.startCommand(id))))
    await host.succeed('task', 'pause freeze')
    await host.until('task', ({ phase }) => phase === 'paused')
    assert.deepEqual(await Promise.all([own, stranger].map(isStopped)), [true, false])

    await host.succeed('task', 'resume')
    await host.link.core.whenSignalled()
    assert.equal(await isStopped(own), false)
  })

  it("leaves a killed host's frozen command as it is until the user chooses, and then ends it", async (t) => {
    const home = newHome()
    const host = start(t, home)
    const other = await startOtherHost(t, home, 'task', 'frozen')
    const command = await startCommand(t, host, other.message)
    await other.proceed()
    assert.equal(host.service.cancel('task').ok, false)

    await other.kill()
    await host.link.background.once('findDue')
    await host.until('task', ({ calls, pause }) => calls[0]?.process === 'frozen' && pause.safeToClose)
    assert.equal(await isStopped(command), true)
    await host.succeed('task', 'cancel')
    assert.deepEqual(await withDeadline(command.ended, () => 'the command to end'), endedBy('SIGTERM'))
  })

  it('thaws what a killed host of release 0.1.0 left frozen', { skip: isWindows && 'it froze nothing there' }, async (t) => {
    const host = start(t, newHome())
    const command = await startCommand(t, host, `old-${process.pid}`)
    process.kill(command.pid, 'SIGSTOP')
    mkdirSync(join(host.folder, 'frozen'), { recursive: true })
    writeFileSync(join(host.folder, 'frozen/1-1.json'), JSON.stringify({ version: 1, marks: [`old-${process.pid}`] }))
    await host.link.background.once('thawAbandoned')
    assert.equal(await isStopped(command), false)
  })

  it('kills a cancelled command that DSH leaves alive', async (t) => {
    const host = start(t, newHome())
    const command = await startCommand(t, host, host.startCommand('task'), 'process.on("SIGTERM", () => {}); ')
    assert.ok(host.service.cancel('task').ok)
    assert.deepEqual(await withDeadline(command.ended, () => 'the command to be killed'), endedBy('SIGKILL'))
  })
})

it('the addon: freeze waits for a command that it cannot find, and says so', async (t) => {
  const host = start(t, newHome())
  host.startCommand('task')
  await host.succeed('task', 'pause freeze')
  await host.until('task', ({ waitingFor }) => waitingFor[0]?.kind === 'unfreezable')

  host.link.gate('task', { end: { callId: 'call', failed: false, timedOut: false } })
  host.tell('task', { resultLogged: { callId: 'call' } })
  void host.link.gate('task', 'step')
  await host.until('task', ({ phase }) => phase === 'paused')
})
