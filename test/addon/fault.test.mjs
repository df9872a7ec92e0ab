import assert from 'node:assert/strict'
import { describe, it } from 'node:test'
import { homes, PASS, start } from './support/stand-in.mjs'

const newHome = homes()
/** The addon cannot read it, so it throws as it would after a panic. */
const BROKEN_GATE = { noSuchGate: {} }

/** Notes the turns that the plugin ends. */
function withAgent(host, id) {
  const cancels = []
  const session = { seq: 0, events: [] }
  host.agents.set(id, { id, session, cancel: (_, options) => cancels.push(options), whenIdle: async () => {} })
  return cancels
}

describe('the addon: a fault of its own', () => {
  it('ends a held turn before its gate answers, keeps the pause, and says why', async (t) => {
    const host = start(t, newHome())
    await host.pauseBeforeCall('task')
    const cancels = withAgent(host, 'task')
    host.link.gate('task', BROKEN_GATE)
    assert.deepEqual(cancels, [{ keepInbox: true }])
    assert.match(await host.succeed('task', ''), /^Paused[^]*fault of its own[^]*noSuchGate[^]*Held.*npm publish/)
    assert.match(await host.succeed('task', 'cancel'), /^Cancelled/)
  })

  it('leaves a task alone that nothing holds', (t) => {
    const host = start(t, newHome())
    host.startTurn('task')
    const cancels = withAgent(host, 'task')
    assert.deepEqual([host.link.gate('task', BROKEN_GATE), cancels], [PASS, []])
    assert.equal(host.service.state('task').phase, 'running')
  })
})
