// On a DSH that lacks a hook or a service, what needs it is off and says why, and no pause is claimed that does not hold.
import assert from 'node:assert/strict'
import { describe, it } from 'node:test'
import {
  eachHost,
  finished,
  giveItAChance,
  hostVersions,
  inCall,
  isPaused,
  NEVER_RAN,
  pausedBetweenSteps,
  pausedWithHeld,
  poll,
  RAN_ONCE,
  startHost,
  withholdHooks,
  work,
  workParallel,
} from '../support/index.mjs'

const FAILURE_HOOKS = ['agent/request-error', 'agent/request-finish']

/** By the route, which works with no command and for a session that the plugin has not heard of. */
async function ask(host, { id }, input) {
  const { reply } = await host.route({ action: { op: 'command', sessionId: id, input } })
  return reply.text ?? reply.error
}
const switchedOff = async (host, session) => (await ask(host, session, 'doctor')).match(/(?<=^Off on this DSH: ).*?(?=, since)/gm) ?? []

/** A task with a call and one with a failed request, after which DSH has had a reason to call each hook. */
async function useEveryHook(host) {
  await finished(await host.run([{ calls: [work()] }]), 1)
  return finished(await host.run([{ status: 400 }]), 0)
}

async function assertPauseHolds(host) {
  const task = await pausedBetweenSteps(host)
  await giveItAChance(host)
  assert.equal(task.script.requests.length, 1)
  await task.session.command('/resume')
  await finished(task, 1)
}

eachHost('a missing hook', (host) => {
  // The first comes first, since a plugin that finds open sessions cannot tell that it is missing.
  for (const hooks of [['agent/created'], ['agent/status'], ['session/event'], ['agent/pre-step'], ['agent/request', 'llm/stream']]) {
    it(`without ${hooks.join(' and ')}, every pause is refused with the reason, and the task runs on`, async () => {
      await withholdHooks(host, hooks)
      const task = await inCall(host)
      const reason = new RegExp(`^Off on this DSH: .*, since it does not call ${hooks[0]}\\b.* Nothing changed\\.$`)
      for (const line of ['pause', 'pause force', 'pause after 2 steps']) assert.match(await ask(host, task.session, line), reason)
      assert.match((await host.service('pause', task.session.id)).error, reason)
      assert.equal((await switchedOff(host, task.session))[0], 'pausing')
      host.work.release(task.call.key)
      await finished(task, 1)
    })
  }

  for (const [hooks, off, refused] of [
    [[], []],
    [['agent/request'], []],
    [['llm/stream'], ['cutting an answer short'], 'pause safe stop'],
    [FAILURE_HOOKS, ['cutting an answer short', 'recovery from failed requests'], 'pause safe stop'],
    [['tools/pre-execute'], ['breakpoints'], 'pause before work'],
    [['tools/execute'], ['force', 'freeze'], 'pause force'],
    [['tools/pre-execute', 'tools/execute'], ['holding calls before they start', 'force', 'freeze', 'breakpoints'], 'pause freeze'],
    [['agent/inbox/inserted'], ['redirecting a paused task by message']],
  ]) {
    it(`without ${hooks.join(' and ') || 'none'}, a pause holds, and only this is off: ${off.join(', ') || 'nothing'}`, async () => {
      await withholdHooks(host, hooks)
      await useEveryHook(host)
      const session = await host.session()
      assert.deepEqual(await switchedOff(host, session), off)
      assert.doesNotMatch(await ask(host, session, 'doctor'), /first uses/)
      if (refused) assert.match(await ask(host, session, refused), /^Off on this DSH: .* Nothing changed\.$/)
      await assertPauseHolds(host)
    })
  }

  for (const hook of ['tools/pre-execute', 'tools/execute']) {
    it(`without ${hook}, the other hook holds the calls`, async () => {
      await withholdHooks(host, [hook])
      const task = await pausedWithHeld(host, [work()])
      assert.deepEqual(host.work.runs(task.calls[0].key), NEVER_RAN)
      await task.session.command('/resume rerun')
      await finished(task, 1)
      assert.deepEqual(host.work.runs(task.calls[0].key), RAN_ONCE)
    })
  }

  it('before anyone knows that tools/execute is missing, a call that may be running keeps the task from Paused', async () => {
    await withholdHooks(host, ['tools/execute'])
    const calls = [workParallel({ hold: true }), workParallel({ key: 'second-of-two' })]
    const [session, script] = [await host.session(), host.model.script([{ calls }])]
    await session.command('/pause before work_parallel second-of-two')
    await session.prompt(script.prompt)
    await host.work.started(calls[0].key)
    await session.until(({ pause }) => pause)
    await giveItAChance(host)
    assert.equal((await session.state()).phase, 'pausing')
    host.work.release(calls[0].key)
    await session.command('/cancel')
  })

  it('before anyone knows that a cut request is not sent again, a cut answer does not lose the task', async () => {
    await withholdHooks(host, FAILURE_HOOKS)
    const task = await host.run([(_, attempt) => (attempt === 1 ? { text: 'A long answer', stall: 'middle' } : {})])
    await task.script.requested(0)
    await task.session.command('/pause safe stop')
    await task.session.until(isPaused)
    await task.session.idle()
    assert.ok((await switchedOff(host, task.session)).includes('cutting an answer short'))
    await task.session.command('/resume')
    await task.script.requested(0, 2)
  })

  it('the doctor names the versions and the state folder, and what is still to be seen', async () => {
    await withholdHooks(host, [])
    const { text } = await (await host.session()).command('/task-control doctor')
    const [versions, folder, works, untried] = text.split('\n')
    const [, dsh] = versions.match(/^dsh-task-control \d\S+, DSH (.+), Node \d\S+, linux \w+$/)
    assert.match(dsh, host.can.tellVersion ? /^\d+\.\d+\.\d/ : /unknown/)
    assert.equal(folder, `State folder: ${host.stateDir}`)
    assert.match(works, /^Works: background jobs; slash commands;/)
    assert.match(untried, /first uses its hooks: pausing;/)
  })
})

for (const version of hostVersions) {
  describe(`a missing service (DSH ${version})`, () => {
    it('each switches off only what needs it, until it is back', async (t) => {
      const host = await startHost(version)
      t.after(() => host.close())
      const session = await host.session()
      const setRow = (id, disabled) =>
        host.evaluate(async (ctx, row, change) => {
          const entry = [...ctx.loader.entries()].find(({ options }) => options.id === row)
          const before = entry.fiber
          await entry.update(change)
          await Promise.all([before?.await(), entry.fiber?.await(), ctx.loader.await()])
        }, id, { disabled })
      const offSoon = (wanted) => poll(async () => (await switchedOff(host, session)).join() === wanted, `only this to be off: ${wanted}`)

      for (const [row, off] of [['shell-env', 'freeze'], ['jobs', 'background jobs']]) {
        await setRow(row, true)
        await offSoon(off)
        if (off === 'freeze') assert.match(await ask(host, session, 'pause freeze'), /since it has no service shellEnv/)
        await setRow(row, false)
        await offSoon('')
      }
      await assertPauseHolds(host)
    })
  })
}
