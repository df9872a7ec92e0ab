// What the user changes during a pause applies to the first request or call after it.
import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { before, it } from 'node:test'
import {
  bash,
  eachHost,
  finished,
  isPaused,
  KILLED,
  NEVER_RAN,
  pausedBetweenSteps,
  pausedWithHeld,
  pausedWithInterrupted,
  RAN_ONCE,
  stallBeforeStep,
  toolResults,
  work,
} from '../support/index.mjs'

const provider = 'deepseek-official'
const OTHER_MODEL = 'deepseek-v4-pro'
const PLAN_MODE = /You are in plan mode/

const failsOnce = (failure) => (_, attempt) => (attempt === 1 ? failure : { calls: [work()] })

/** Each leaves a task paused before the request for step 1, which makes a call. */
const PLACES = {
  'between two steps': (host) => pausedBetweenSteps(host, [{ calls: [work()] }]),
  'with held calls': (host) => pausedWithHeld(host, [work()], [{ calls: [work()] }]),
  async 'after a cut answer'(host) {
    const task = await host.run([{ calls: [work()] }, failsOnce({ text: 'A long answer', stall: 'middle' })])
    await task.script.requested(1)
    await task.session.command('/pause safe stop')
    return task
  },
  async "after DSH's work before a step"(host) {
    const task = await host.run([{ calls: [work()], stall: 'start' }, { calls: [work()] }])
    await task.script.requested(0)
    const stall = await stallBeforeStep(host, task.session.id)
    task.script.release(0)
    await stall.started()
    await task.session.command('/pause')
    await stall.end()
    return task
  },
  async 'while a retry waits'(host) {
    const task = await host.run([{ calls: [work()] }, failsOnce({ status: 429, headers: { 'retry-after': '1800' } })])
    await task.session.until((state) => state.retry)
    await task.session.command('/pause')
    return task
  },
  'for an empty balance': (host) => host.run([{ calls: [work()] }, failsOnce({ status: 402 })]),
  'for a bad key': (host) => host.run([{ calls: [work()] }, failsOnce({ status: 401 })]),
}

/** DSH 0.2 may send a later system prompt among the messages, and later releases send what has changed. */
const promptOf = ({ system, messages }) => messages.findLast(({ role }) => role === 'system')?.text ?? system
const filePolicyOf = ({ messages }) =>
  messages.flatMap(({ text }) => text.match(/(?<=Current DSH file policy: )[\w-]+/) ?? []).at(-1)
const keyOf = ({ headers }) => headers['x-api-key'] ?? headers.authorization.replace('Bearer ', '')

// A key from the environment cannot be changed.
eachHost('changes during a pause', { env: { DEEPSEEK_API_KEY: undefined } }, (host) => {
  const setKey = (key) => host.evaluate((ctx, value) => ctx.credentials.set('DEEPSEEK_API_KEY', value), key)
  let usualModel
  before(async () => {
    await setKey('first-key')
    usualModel = (await finished(await host.run([]), 0)).body.model
  })

  async function restoreDefaults(session) {
    await setKey('first-key')
    await session.selectModel({ provider, model: usualModel })
  }

  /** Resolves with the first request after the pause, and the one of the step after that. */
  async function resumed(task) {
    const sent = task.script.requests.length
    await task.session.command('/resume rerun')
    if ((await task.session.state()).retry?.at) await task.session.command('/resume')
    await finished(task, 2)
    assert.equal(task.script.requests.length, sent + 2)
    return task.script.requests.slice(sent)
  }

  for (const [place, pause] of Object.entries(PLACES)) {
    it(`paused ${place}, the next request has the new model, plan mode, permissions and key`, async (t) => {
      const task = await pause(host)
      const { session, script } = task
      t.after(() => restoreDefaults(session))
      await session.until(isPaused)
      await session.selectModel({ provider, model: OTHER_MODEL })
      await session.command('/plan')
      await session.command('/permission read-only')
      await setKey('second-key')

      const [first, later] = await resumed(task)
      assert.deepEqual(
        [script.requests[0], first, later].map((sent) => [sent.body.model, filePolicyOf(sent), keyOf(sent)]),
        [
          [usualModel, 'danger-full-access', 'first-key'],
          [OTHER_MODEL, 'read-only', 'second-key'],
          [OTHER_MODEL, 'read-only', 'second-key'],
        ],
      )
      assert.match(promptOf(first), PLAN_MODE)
      assert.equal(promptOf(first), promptOf(later))
    })

    it(`paused ${place} with nothing changed, the prompt and the tools stay as they were`, async () => {
      const task = await pause(host)
      await task.session.until(isPaused)
      const [first, later] = await resumed(task)
      const preamble = (request) => [promptOf(request), request.body.model, request.body.tools]
      assert.deepEqual(preamble(first), preamble(task.script.requests[0]))
      assert.deepEqual(first.messages, later.messages.slice(0, first.messages.length))
    })
  }

  it('leaving plan mode and changing the reasoning effort apply to a request that is sent again', async (t) => {
    const session = await host.session()
    t.after(() => restoreDefaults(session))
    await session.command('/plan')
    const script = host.model.script([{ calls: [work()] }, failsOnce({ status: 402 })])
    await session.prompt(script.prompt)
    await session.until(isPaused)
    await session.command('/plan off')
    await session.selectModel({ provider, model: usualModel, reasoningEffort: 'off' })
    const [first] = await resumed({ session, script })
    assert.match(promptOf(script.requests[1]), PLAN_MODE)
    assert.doesNotMatch(promptOf(first), PLAN_MODE)
    assert.deepEqual([script.requests[1].body.thinking.type, first.body.thinking.type], ['enabled', 'disabled'])
  })

  it('a tool that was added during the pause is offered as soon as DSH would run it', async (t) => {
    const task = await PLACES['between two steps'](host)
    t.after(() => host.evaluate(() => void globalThis.removeTool()))
    await host.evaluate((ctx) => {
      const output = { schema: { type: 'string' }, render: () => [] }
      const tool = { name: 'late', description: 'Came late.', parameters: { type: 'object' }, output, execute: () => '' }
      globalThis.removeTool = ctx.tools.register(tool)
    })
    const offers = (await resumed(task)).map(({ tools }) => tools.includes('late'))
    assert.deepEqual(offers, [host.can.offerToolMidStep, true])
  })

  it('a held command runs in the sandbox that the session has at resume', async () => {
    const task = await pausedWithHeld(host, [bash('touch written')])
    await task.session.command('/permission read-only')
    await task.session.command('/resume rerun')
    assert.match(toolResults(await finished(task, 1))[0].text, /read-only/i)
    assert.ok(!existsSync(join(task.session.cwd, 'written')))
  })

  /** Another plugin's policy, which decides `kind` in a read-only session. Resolves with a count of its decisions. */
  async function addPolicy(t, kind, options = {}) {
    t.after(() => host.evaluate(() => void globalThis.policy.remove()))
    await host.evaluate(
      (ctx, decision, listening) => {
        async function decide({ agent }, next) {
          globalThis.policy.decisions += 1
          const isReadOnly = ctx.sandboxPolicy.resolve({ session: agent.session }).mode === 'read-only'
          const below = await next()
          return isReadOnly ? { kind: decision, reason: 'No work in a read-only session.' } : below
        }
        globalThis.policy = { decisions: 0, remove: ctx.on('tools/pre-execute', decide, listening) }
      },
      kind,
      options,
    )
    return () => host.evaluate(() => globalThis.policy.decisions)
  }

  async function rerunReadOnly(task, call) {
    await task.session.command('/permission read-only')
    host.work.release(call.key)
    await task.session.command('/resume rerun')
  }

  it('a call that had passed a policy meets it again under the new permissions', async (t) => {
    await addPolicy(t, 'deny', { prepend: true })
    const [held, interrupted] = [await pausedWithHeld(host, [work()]), await pausedWithInterrupted(host)]
    for (const [task, call, runs] of [
      [held, held.calls[0], NEVER_RAN],
      [interrupted, interrupted.call, KILLED],
    ]) {
      await rerunReadOnly(task, call)
      assert.equal(toolResults(await finished(task, 1))[0].text, 'Error: No work in a read-only session.')
      assert.deepEqual(host.work.runs(call.key), runs)
    }
  })

  it('a call that now needs approval asks once, and obeys the answer', async (t) => {
    await addPolicy(t, 'ask')
    const interrupted = await pausedWithInterrupted(host)
    await rerunReadOnly(interrupted, interrupted.call)
    await (await interrupted.session.approval()).reject()
    assert.match(toolResults(await finished(interrupted, 1))[0].text, /rejected/)
    assert.deepEqual(host.work.runs(interrupted.call.key), KILLED)

    const held = await pausedWithHeld(host, [work()])
    await rerunReadOnly(held, held.calls[0])
    await (await held.session.approval()).allow()
    await finished(held, 1)
    assert.deepEqual(host.work.runs(held.calls[0].key), RAN_ONCE)
  })

  it('a policy decides again after /plan, and not when nothing has changed', async (t) => {
    const decisions = await addPolicy(t, 'deny')
    for (const [line, total] of [
      ['/task-control', host.can.rerunBodyAlone ? 1 : 2],
      ['/plan', host.can.rerunBodyAlone ? 3 : 4],
    ]) {
      const task = await pausedWithInterrupted(host)
      await task.session.command(line)
      host.work.release(task.call.key)
      await task.session.command('/resume rerun')
      await finished(task, 1)
      assert.equal(await decisions(), total)
    }
  })
})
