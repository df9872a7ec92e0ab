import assert from 'node:assert/strict'
import { describe, it } from 'node:test'
import { callKey } from '../../host/link.ts'
import { homes, PASS, start } from './support/stand-in.mjs'

const newHome = homes()

describe('the addon: state machine', () => {
  it('holds a call until a choice is made, and then lets it pass', async (t) => {
    const host = start(t, newHome())
    const { gate } = await host.pauseBeforeCall('task')
    assert.equal(host.service.state('task').phase, 'paused')
    assert.equal(host.service.resume('task').needConfirmation, true)
    assert.equal(await Promise.race([gate, 'held']), 'held')

    await host.succeed('task', 'resume rerun')
    assert.deepEqual(await gate, PASS)
    assert.equal(host.service.state('task').phase, 'running')
    assert.deepEqual(host.warnings, [])
  })

  it('reads full-width words, and answers in Chinese', async (t) => {
    const host = start(t, newHome(), { language: 'zh' })
    const { gate } = await host.pauseBeforeCall('task')
    assert.match(await host.succeed('task', 'ＲＥＳＵＭＥ　－－ｓｋｉｐ'), /\p{Script=Han}/u)
    assert.equal((await gate).kind, 'skip')
  })

  it('kills a call by force, and runs it again', async (t) => {
    const host = start(t, newHome())
    host.startCommand('task', 'a mark that no process has')
    const killer = new AbortController()
    host.link.killers.set(callKey('task', 'call'), killer)
    const ended = Promise.withResolvers()
    const end = { callId: 'call', failed: true, timedOut: false }
    killer.signal.addEventListener('abort', () => queueMicrotask(() => ended.resolve(host.link.gate('task', { end }))))

    await host.succeed('task', 'pause force')
    await host.service.whenPaused('task')
    assert.equal(host.service.state('task').interruptedTool.callId, 'call')
    await host.succeed('task', 'resume rerun')
    assert.deepEqual(await ended.promise, { kind: 'rerun' })
  })

  it("reads a time of day by the system's zone", async (t) => {
    const host = start(t, newHome())
    host.startTurn('task')
    await host.succeed('task', 'pause until 18:07')
    const resumesAt = new Date(host.service.state('task').pause.resumesAt)
    assert.deepEqual([resumesAt.getHours(), resumesAt.getMinutes()], [18, 7])
  })

  it('asks the system for its language when none is set', async (t) => {
    const { text } = await start(t, newHome(), null).command('task', 'pause')
    assert.match(text, /session|会话/)
  })

  it('refuses what it cannot read, and goes on', async (t) => {
    const host = start(t, newHome())
    assert.throws(() => host.link.core.tell('task', '"noSuchEvent"'), /unknown variant/)
    assert.equal((await host.link.core.route('['.repeat(100_000))).reply.ok, false)
    assert.equal(host.service.state('task').status, 'offline')
  })
})
