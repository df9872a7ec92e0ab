// A pause holds every agent of the task, and a cancel stops them all.
import assert from 'node:assert/strict'
import { it } from 'node:test'
import {
  eachHost,
  finished,
  giveItAChance,
  isIdle,
  isPaused,
  KILLED,
  mentions,
  NEVER_RAN,
  pauseNow,
  poll,
  RAN_ONCE,
  subagent,
  subagentsOf,
  toolResults,
  work,
} from '../support/index.mjs'

/** A subagent that is in its first call, with two more steps to come. `delegate` makes the call that starts it. */
async function withChild(host, delegate) {
  const [first, second] = [work({ hold: true }), work()]
  const child = host.model.script([{ calls: [first] }, { calls: [second] }, { text: 'child report' }])
  const task = await host.run([{ calls: [delegate(child)] }])
  await host.work.started(first.key)
  return { ...task, child, first, second }
}

const subagentsGone = (host, sessionId) =>
  poll(async () => (await subagentsOf(host, sessionId)).length === 0, 'the subagents to go', 50)

const workflow = (child) => ({
  name: 'workflow',
  arguments: {
    meta: { name: 'one-agent', description: 'Runs one agent' },
    script: `return await agent(${JSON.stringify(child.prompt)})`,
  },
})

eachHost('subagents', (host) => {
  const viaMiddle = (child) => subagent(host.model.script([{ calls: [subagent(child)] }]))
  const KINDS = {
    'a foreground subagent': subagent,
    'a background subagent': (child) => subagent(child, { background: true }),
    ...(host.can.runWorkflow && { "a workflow's agent": workflow }),
    "a subagent's subagent": viaMiddle,
  }

  for (const [kind, delegate] of Object.entries(KINDS)) {
    it(`${kind} pauses at its own next boundary, and carries on from there`, async () => {
      const { session, script, child, first, second } = await withChild(host, delegate)
      assert.match((await session.command('/pause')).text, /Waiting for: work/)
      host.work.release(first.key)
      await session.until(isPaused)
      const sent = script.requests.length
      await giveItAChance(host)
      assert.deepEqual([child.requests.length, script.requests.length], [1, sent])

      assert.equal((await session.command('/resume rerun')).kind, 'success')
      await child.requested(2)
      await session.until(isIdle)
      assert.deepEqual(
        [first, second].map(({ key }) => host.work.runs(key)),
        [RAN_ONCE, RAN_ONCE],
      )
      assert.equal(child.requests.length, 3)
    })

    it(`force kills the call of ${kind}, never the agent`, async () => {
      const { session, child, first } = await withChild(host, delegate)
      await session.command('/pause force')
      const { calls } = await session.until(isPaused)
      assert.deepEqual(
        calls.filter((call) => call.interrupted).map((call) => call.callId),
        [child.callId(0)],
      )
      assert.equal((await session.command('/resume')).kind, 'error')

      host.work.release(first.key)
      await session.command('/resume rerun')
      await child.requested(2)
      await session.until(isIdle)
      assert.deepEqual(
        child.requests.map(({ step }) => step),
        [0, 1, 2],
      )
      assert.deepEqual(host.work.runs(first.key), { started: 2, finished: 1, aborted: 1 })
    })

    it(`cancel stops ${kind}, whose notice does not restart the task`, async () => {
      const { session, child, first } = await withChild(host, delegate)
      // In later releases, a subagent reports without waiting for those below it.
      const turns = delegate === viaMiddle && host.can.waitForAgents ? 2 : 1
      await poll(async () => (await session.turns()) === turns, `turn ${turns}`)
      assert.match((await session.command('/cancel')).text, /Killed: work[^]*Stopped \d subagent/)
      await session.until(isIdle)
      await subagentsGone(host, session.id)
      await giveItAChance(host)
      assert.deepEqual([host.work.runs(first.key), child.requests.length, await session.turns()], [KILLED, 1, turns])
    })

    it(`a person's message reaches the model first, and the held call of ${kind} does not run`, async () => {
      const held = work()
      const child = host.model.script([{ text: 'About to work', stall: 'middle', calls: [held] }])
      const { session } = await host.run([{ calls: [delegate(child)] }])
      await child.requested(0)
      await session.command('/pause')
      child.release(0)
      await session.until(isPaused)

      const instead = host.model.script([])
      await session.prompt(instead.prompt)
      const request = await instead.requested(0)
      await session.until(isIdle)
      assert.deepEqual(host.work.runs(held.key), NEVER_RAN)
      assert.ok(child.requests.slice(1).every(({ receivedAt }) => receivedAt > request.receivedAt))
    })
  }

  it("a subagent's held calls need no choice", async () => {
    const held = work()
    const child = host.model.script([{ text: 'About to work', stall: 'middle', calls: [held] }])
    const { session, script } = await host.run([{ calls: [subagent(child, { background: true })] }])
    await Promise.all([child.requested(0), script.requested(1)])
    await session.command('/pause')
    child.release(0)
    assert.deepEqual((await session.until(isPaused)).calls, [])
    assert.deepEqual(await session.command('/resume'), { kind: 'success', text: 'Resumed.' })
    assert.equal(toolResults(await child.requested(1))[0].text, 'did the work')
  })

  it('the report of a subagent that ends under a pause waits, and arrives once', async () => {
    const child = host.model.script([{ text: 'the child report', stall: 'middle' }])
    const task = await host.run([{ calls: [subagent(child, { background: true })] }])
    await Promise.all([child.requested(0), task.script.requested(1)])
    await task.session.idle()
    await task.session.command('/pause')
    child.release(0)
    await task.session.until((state) => state.paused && state.waitingMessages === 1)
    await giveItAChance(host)
    assert.equal(task.script.requests.length, 2)
    await task.session.command('/resume')
    assert.deepEqual(mentions(await finished(task, 2), ['the child report']), ['the child report'])
  })

  it('a subagent that was paused alone stays paused when its parent resumes', async () => {
    const { session, child, first } = await withChild(host, (script) => subagent(script, { background: true }))
    const [{ sessionId }] = await subagentsOf(host, session.id)
    assert.equal((await host.service('pause', sessionId)).ok, true)
    host.work.release(first.key)
    assert.equal((await host.service('whenPaused', sessionId)).paused, true)
    assert.equal((await session.state()).phase, 'running')

    await session.command('/pause')
    await session.until(isPaused)
    await session.command('/resume')
    await giveItAChance(host)
    assert.deepEqual([child.requests.length, (await host.service('state', sessionId)).phase], [1, 'paused'])
    assert.equal((await host.service('resume', sessionId)).ok, true)
    await child.requested(2)
  })

  it("after a cancel, a person's message reaches a subagent, whose report does not restart the task", async () => {
    const { session } = await withChild(host, (script) => subagent(script, { background: true }))
    const [{ sessionId }] = await subagentsOf(host, session.id)
    await session.command('/cancel')
    await subagentsGone(host, session.id)

    const call = work()
    const message = host.model.script([{ calls: [call] }])
    await session.promptSubagent(sessionId, message.prompt)
    await message.requested(1)
    await subagentsGone(host, session.id)
    await giveItAChance(host)
    assert.deepEqual([host.work.runs(call.key), await session.turns()], [RAN_ONCE, 1])
  })

  it('a fork is a task of its own, with its own commands', async () => {
    const first = await host.run([])
    await finished(first, 0)
    const tasks = []
    for (const session of [first.session, await first.session.fork()]) {
      const call = work({ hold: true })
      const script = host.model.script([{ calls: [call] }])
      await session.prompt(script.prompt)
      await host.work.started(call.key)
      tasks.push({ session, script, call })
    }
    const [original, fork] = tasks
    await pauseNow(original.session, '/pause force')
    const { phase, parentId } = await fork.session.state()
    assert.deepEqual([phase, parentId, host.work.runs(fork.call.key).aborted], ['running', null, 0])

    await fork.session.command('/pause')
    await original.session.command('/cancel')
    host.work.release(fork.call.key)
    await fork.session.until(isPaused)
    await fork.session.command('/resume')
    assert.equal(toolResults(await finished(fork, 1))[0].text, 'did the work')
  })

  it("DSH's Stop on a paused task also ends its held subagents", async () => {
    const [own, first] = [work({ hold: true }), work({ hold: true })]
    const child = host.model.script([{ calls: [first] }])
    const { session, script } = await host.run([{ calls: [subagent(child, { background: true }), own] }])
    await Promise.all([own, first].map(({ key }) => host.work.started(key)))
    await session.command('/pause force')
    await session.until(isPaused)
    await session.stop()
    await session.until(isIdle)
    await giveItAChance(host)
    assert.deepEqual([host.work.runs(first.key), child.requests.length, script.requests.length], [KILLED, 1, 1])
  })
})
