import assert from 'node:assert/strict'
import { describe, it } from 'node:test'
import { newListing } from '../../host/listing.ts'
import { homes, start } from './support/stand-in.mjs'

const newHome = homes()

async function leavePaused(t, home, ...ids) {
  const other = start(t, home)
  for (const id of ids) await other.pauseBeforeCall(id)
  await other.close()
}

/** Returns the listed ids, after checking that each state is the one that `state()` builds afresh. */
function listed({ service }) {
  const states = service.list()
  for (const state of states) assert.deepEqual(state, service.state(state.sessionId))
  return states.map(({ sessionId }) => sessionId).toSorted()
}

describe('the addon: list', () => {
  it('follows what other hosts store and remove, and what happens here', async (t) => {
    const home = newHome()
    await leavePaused(t, home, 'a', 'b', 'c')
    const host = start(t, home)
    assert.deepEqual(listed(host), ['a', 'b', 'c'])

    await leavePaused(t, home, 'd')
    await start(t, home).succeed('b', 'cancel clear')
    assert.deepEqual(listed(host), ['a', 'c', 'd'])

    host.open('a')
    await host.pauseBeforeCall('e')
    assert.deepEqual(listed(host), ['a', 'c', 'd', 'e'])
    await host.succeed('c', 'cancel clear')
    assert.deepEqual(listed(host), ['a', 'd', 'e'])
  })

  it("gives plain objects that are the caller's own", async (t) => {
    const home = newHome()
    await leavePaused(t, home, 'a')
    const { service } = start(t, home)
    const before = structuredClone(service.list())
    const [state] = service.list()
    state.can.resume = false
    state.calls[0].name = 'other'
    state.deferredTools.length = 0
    assert.deepEqual(service.list(), before)
  })

  it('hands out a copy that was made ahead only once', async (t) => {
    const home = newHome()
    await leavePaused(t, home, 'a')
    const tasks = Array(1200).fill(start(t, home).service.list())
    const unchanged = JSON.stringify([...tasks.keys()])
    const toList = newListing()
    t.mock.timers.enable({ apis: ['setTimeout'] })
    toList(JSON.stringify(tasks))
    t.mock.timers.tick(1)
    t.mock.timers.reset()
    for (const state of toList(unchanged)) state.can.resume = false
    assert.deepEqual(toList(unchanged), tasks.flat())
  })
})
