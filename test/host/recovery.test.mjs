// Recovery: outages, keys and balances, cut-off answers, repetition, and a host that dies.
import assert from 'node:assert/strict'
import { afterEach, it } from 'node:test'
import { setTimeout as delay } from 'node:timers/promises'
import {
  eachHost,
  finished,
  forgotten,
  giveItAChance,
  inCall,
  isIdle,
  isPaused,
  pausedBetweenSteps,
  RAN_ONCE,
  saved,
  sendAsPlugin,
  subagent,
  work,
} from '../support/index.mjs'

/** DSH retries once, at once. */
const impatient = (more) => ({
  id: 'llm-deepseek',
  config: { retryPolicy: { mode: 'normal', maxRetries: 1, backoff: { initialDelayMs: 1, maxDelayMs: 2 } }, ...more },
})
const error = (status, message, more) => ({ status, body: JSON.stringify({ error: { message } }), ...more })
/** DSH leaves a wait this long to the plugin, and no retry comes by itself while a test runs. */
const FOR_LONG = { headers: { 'retry-after': '600' } }
/** A step that fails `times` times before it is answered. */
const failing =
  (failure, times, step = { text: 'recovered' }) =>
  (_, attempt) =>
    attempt <= times ? failure : step
const isWaitingToRetry = (state) => state.retry?.at

eachHost('an outage', { rows: [impatient({ streamIdleTimeoutMs: 1000 })] }, (host) => {
  it('through resets, stalls, cut streams, 429s and 5xx, the model sees what an undisturbed run sends', async () => {
    const OUTAGES = [
      { fail: 'reset' },
      { text: 'Stalled', stall: 'start' },
      { text: 'Half an answer', stall: 'middle' },
      { text: 'Half an answer', fail: 'cut' },
      error(429, 'slow down'),
      error(503, 'busy'),
    ]
    const run = async (outage) => {
      const calls = [work(), work()]
      const second = { calls: [calls[1]] }
      const task = await host.run([{ calls: [calls[0]] }, outage ? failing(outage, 2, second) : second])
      await finished(task, 2)
      assert.deepEqual(
        calls.map(({ key }) => host.work.runs(key)),
        [RAN_ONCE, RAN_ONCE],
      )
      if (outage) assert.ok((await task.session.state()).recoveredAt)
      // On a loaded machine, any request can be silent for a second and so be sent again.
      return [...new Set(task.script.transcript().map((request) => JSON.stringify(request)))]
    }
    const [undisturbed, ...disturbed] = await Promise.all([undefined, ...OUTAGES].map(run))
    assert.equal(undisturbed.length, 3)
    for (const requests of disturbed) assert.deepEqual(requests, undisturbed)
  })
})

eachHost('recovery', { rows: [impatient()] }, (host) => {
  const changed = new Set()
  async function set(changes) {
    Object.keys(changes).forEach((key) => changed.add(key))
    assert.equal((await host.route({ action: { op: 'settings', changes } })).reply.ok, true)
  }
  afterEach(() => set(Object.fromEntries([...changed].map((key) => [key, null]))))

  it('Retry-After is honoured, and resume retries now', async () => {
    const askedAt = Date.now()
    const task = await host.run([failing(error(429, 'slow down', FOR_LONG), 1)])
    const { retry, phase } = await task.session.until(isWaitingToRetry)
    assert.deepEqual([phase, retry.attempt, retry.maxAttempts], ['running', 1, 6])
    assert.ok(askedAt <= retry.at - 600_000 && retry.at - 600_000 <= Date.now())
    assert.match((await task.session.command('/task-control')).text, /Retry 1 of 6 in \d+ min.*: slow down/)
    assert.equal((await task.session.command('/resume')).text, 'Retrying now.')
    await task.script.requested(0, 2)
  })

  it('a subagent recovers too', async () => {
    const child = host.model.script([failing(error(500, 'oops', FOR_LONG), 1)])
    const { session } = await host.run([{ calls: [subagent(child)] }])
    await session.until(isWaitingToRetry)
    await session.command('/resume')
    await child.requested(0, 2)
    await session.until(isIdle)
  })

  it('after the last attempt the task pauses, and resume starts the attempts afresh', async () => {
    await set({ 'recovery.maxAttempts': 1 })
    const task = await host.run([failing(error(502, 'gateway down', FOR_LONG), 3)])
    await task.session.until(isWaitingToRetry)
    await task.session.command('/resume')
    const { pause } = await task.session.until(isPaused)
    assert.deepEqual([pause.cause, pause.detail, task.script.requests.length], ['outage', 'gateway down', 2])
    await task.session.command('/resume')
    await task.session.until(isWaitingToRetry)
    await task.session.command('/resume')
    await task.script.requested(0, 4)
  })

  const MENDABLE = [
    [error(401, 'bad key'), 'badKey'],
    [error(402, 'Insufficient Balance'), 'noBalance'],
    [error(402, 'pay'), 'noBalance'],
    [error(429, 'insufficient_quota'), 'noBalance'],
  ]
  it('a bad key or an empty balance pauses with that reason, and resume carries on', async () => {
    for (const [failure, cause] of MENDABLE) {
      const task = await host.run([failing(failure, 1)])
      assert.deepEqual([(await task.session.until(isPaused)).pause.cause, task.script.requests.length], [cause, 1])
      await task.session.command('/resume')
      await task.script.requested(0, 2)
      assert.equal((await task.session.until(isIdle)).failure, null)
    }
  })

  it('a bad request fails as it would without the plugin, and so does everything with recovery off', async () => {
    const fails = async (failure, requests) => {
      const { session, script } = await host.run([failure])
      await session.until((state) => state.failure && isIdle(state))
      assert.equal(script.requests.length, requests)
    }
    for (const status of [400, 404, 422]) await fails(error(status, 'no'), 1)
    await set({ 'recovery.enabled': false })
    await fails(error(401, 'bad key'), 1)
    await fails(error(503, 'busy'), 2)
  })

  it('a task with a caller waiting is never paused', async () => {
    const session = await host.session()
    await sendAsPlugin(host, session.id, host.model.script([error(401, 'bad key')]).prompt, {
      source: { kind: 'user' },
    })
    assert.match((await session.until((state) => state.failure && isIdle(state))).failure, /bad key/)
  })

  it("pause, cancel and DSH's Stop win at once over a retry that waits", async () => {
    /** Runs in the host, so that it acts before the first wait of three seconds is over. */
    const actOnWait = (ctx, id, action) =>
      new Promise((resolve) => {
        const control = ctx.get('taskControl')
        const leave = control.subscribe(() => {
          const at = control.state(id).retry?.at
          if (!at) return
          leave()
          if (action === 'stop') ctx.agents.get(id).cancel({ kind: 'user' }, { keepInbox: true })
          else control[action](id)
          resolve(at)
        })
      })
    async function interrupt(action) {
      const [session, script] = [await host.session(), host.model.script([failing(error(503, 'busy'), 2)])]
      const [dueAt] = await Promise.all([host.evaluate(actOnWait, session.id, action), session.prompt(script.prompt)])
      await session.until(action === 'pause' ? isPaused : isIdle)
      await delay(Math.max(0, dueAt - Date.now()))
      return { session, script }
    }
    const [paused, cancelled, stopped] = await Promise.all(['pause', 'cancel', 'stop'].map(interrupt))
    await giveItAChance(host)
    assert.deepEqual(
      [paused, cancelled, stopped].map(({ script }) => script.requests.length),
      [2, 2, 2],
    )
    await paused.session.command('/resume')
    await paused.script.requested(0, 3)
  })

  it('a cut-off answer is continued only when that is switched on, a bounded number of times, in the words of the template', async () => {
    const cutOff = Array.from({ length: 9 }, () => ({ text: 'On and on', finish: 'length' }))
    const requestsOf = async () => {
      const task = await host.run(cutOff)
      await finished(task, 0)
      return task.script.requests
    }
    assert.equal((await requestsOf()).length, 1)
    await set({ 'recovery.continueCutOff': true, 'recovery.maxContinuations': 2, 'templates.cutOff': 'Keep going.' })
    const requests = await requestsOf()
    assert.equal(requests.length, 3)
    assert.equal(requests[2].messages.filter(({ text }) => text === '[task-control] Keep going.').length, 2)
  })

  it('the same call with the same result pauses the task at the tenth time, when that is switched on', async () => {
    const same = work()
    const plan = Array.from({ length: 12 }, () => ({ calls: [same] }))
    await finished(await host.run(plan), 12)
    await set({ 'recovery.pauseOnRepetition': true })
    const task = await host.run(plan)
    assert.deepEqual(
      [(await task.session.until(isPaused)).pause.cause, task.script.requests.length],
      ['repetition', 10],
    )
    await task.session.command('/resume')
    await finished(task, 12)
  })

  async function reasoning() {
    const task = await host.run([
      { calls: [work()] },
      (_, attempt) => (attempt < 3 ? new Promise(() => {}) : { text: 'at last' }),
    ])
    await task.script.requested(1)
    return task
  }

  for (const signal of ['SIGKILL', 'SIGTERM']) {
    it(`a task that ran when the host got ${signal} comes back paused; one that had ended does not`, async () => {
      const [calling, stopped, done] = [await inCall(host), await inCall(host), await host.run([])]
      await stopped.session.stop()
      await finished(done, 0)
      await forgotten(host, stopped.session.id, done.session.id)
      await saved(host, calling.session.id)
      await host.restart({ signal })
      const state = await calling.session.until((known) => known.interruptedTool)
      assert.deepEqual([state.paused, state.pause.cause], [true, 'restart'])
      assert.deepEqual(
        (await host.service('list')).map(({ sessionId }) => sessionId),
        [calling.session.id],
      )
      assert.equal((await calling.session.command('/resume')).kind, 'error')
      await calling.session.command('/resume skip')
      await finished(calling, 1)
    })
  }

  it('with afterRestart "continue" a task carries on, but not over an unknown outcome, a pause, a budget, or twice without progress', async () => {
    await set({ 'recovery.afterRestart': 'continue' })
    const [calling, paused] = [await inCall(host), await pausedBetweenSteps(host)]
    const [task, overBudget] = [await reasoning(), await reasoning()]
    await overBudget.session.command('/pause after 1s')
    for (const { session } of [calling, task]) await saved(host, session.id)
    await host.stop('SIGKILL')
    // The budget runs out while DSH is down.
    await delay(1000)
    await host.restart()
    await task.script.requested(1, 2)
    await calling.session.until((state) => state.interruptedTool)
    await saved(host, task.session.id)

    await host.restart({ signal: 'SIGKILL' })
    await task.session.events()
    await giveItAChance(host)
    assert.deepEqual(
      [task, calling, paused, overBudget].map(({ script }) => script.requests.length),
      [3, 1, 1, 2],
    )
    for (const { session } of [task, calling, paused]) assert.equal((await session.state()).paused, true)
  })
})
