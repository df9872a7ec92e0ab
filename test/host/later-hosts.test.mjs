// What DSH changed after 0.2.1. A later release has it all, and 0.2 gets a shim.
import assert from 'node:assert/strict'
import { after, before, describe, it } from 'node:test'
import {
  addWaitAgent,
  eachHost,
  finished,
  giveItAChance,
  hostVersions,
  imitateLaterHost,
  inCall,
  inRepository,
  isIdle,
  isPaused,
  NEVER_RAN,
  pausedAtBreakpoint,
  pausedWithHeld,
  pauseNow,
  poll,
  RAN_ONCE,
  saved,
  sendAsPlugin,
  signOut,
  startHost,
  subagent,
  toolResults,
  work,
} from '../support/index.mjs'

const once = (first, then = {}) => (_, attempt) => (attempt === 1 ? first : then)

describe('DSH 0.2, with the changes of later releases', { skip: !hostVersions.includes('0.2') }, () => {
  let host
  after(() => host?.close())
  before(async () => {
    host = await startHost('0.2')
    await imitateLaterHost(host)
  })

  it('a retry waits for its time, and for a resume', async () => {
    const task = await host.run([once({ status: 429, headers: { 'retry-after': '1800' } })])
    await task.session.until(({ retry }) => retry?.at)
    await pauseNow(task.session, '/pause')
    await giveItAChance(host)
    assert.deepEqual([task.script.requests.length, (await task.session.state()).phase], [1, 'paused'])
    await task.session.command('/resume')
    await task.session.command('/resume')
    await task.script.requested(0, 2)
  })

  it('a cut answer is asked for again, after the resume and unchanged', async () => {
    const task = await host.run([once({ text: 'A long answer', stall: 'middle' })])
    await task.script.requested(0)
    await pauseNow(task.session, '/pause safe stop')
    await giveItAChance(host)
    assert.equal(task.script.requests.length, 1)
    await task.session.command('/resume')
    assert.deepEqual((await task.script.requested(0, 2)).messages, task.script.requests[0].messages)
  })

  it('a breakpoint knows the tools, and the board finds its names free', async () => {
    const { session } = await pausedAtBreakpoint(host)
    assert.match((await session.command('/pause before bahs')).text, /bash/)
    await session.command('/cancel')
    await host.route({ action: { op: 'settings', changes: { board: { enabled: true } } } })
    assert.ok((await finished(await host.run([]), 0)).tools.includes('kanban_get'))
  })

  it("a follow-up selects its parent's model", async () => {
    const { session, script } = await inRepository(host)
    await host.evaluate((ctx, id) => {
      const steer = async (_, next) => ({ ...(await next()), model: 'deepseek-v4-pro' })
      ctx.agents.get(id).ctx.on('agent/request', steer, { prepend: true })
    }, session.id)
    await session.prompt(script.prompt)
    await finished({ session, script }, 0)
    const child = host.model.script([])
    await session.command(`/tasks new ${child.prompt}`)
    assert.equal((await child.requested(0)).body.model, 'deepseek-v4-pro')
  })

  it('the log is read the slow way, so a task goes on after an unload with its message', async () => {
    const task = await pausedWithHeld(host, [work()])
    await sendAsPlugin(host, task.session.id, 'A reminder')
    await host.setPluginLoaded(false)
    await host.setPluginLoaded(true)
    await task.session.until(isPaused)
    await task.session.command('/resume skip')
    await task.session.until(isIdle)
    await task.session.idle()
    assert.equal(task.script.requests.at(-1).messages.filter(({ text }) => text === 'A reminder').length, 1)
    assert.deepEqual(host.work.runs(task.calls[0].key), NEVER_RAN)
  })

  it('in all of that, the plugin has met the shim and not the host', async () => {
    const met = await host.evaluate(() => [...globalThis.imitated].toSorted())
    assert.deepEqual(met, ['eventAt', 'get', 'getAll', 'model', 'schemas'])
  })
})

eachHost('a parent in wait_agent', (host) => {
  /** The least that the real tool takes is ten seconds. */
  const timeoutMs = host.can.waitForAgents ? 10_000 : 1500
  const wait = { name: 'wait_agent', arguments: { timeout_ms: timeoutMs } }
  before(() => host.can.waitForAgents || addWaitAgent(host))

  /** Resolves once the parent waits, and its subagent is in a call. */
  async function waiting(how = wait, session) {
    const call = work({ hold: true })
    // In later releases, the subagent of a session in code mode is in code mode too.
    const program = { ...how, arguments: { description: 'Work', code: `await tools.work(${JSON.stringify(call.arguments)})` } }
    const child = host.model.script([{ calls: [how !== wait && host.can.waitForAgents ? program : call] }, { text: 'the report' }])
    const start = subagent(child, { background: true })
    const { description, prompt } = start.arguments
    const inProgram = JSON.stringify(host.can.waitForSubagent ? start.arguments : { description, prompt })
    const asked = how === wait ? start : { ...how, arguments: { description, code: `await tools.subagent(${inProgram})` } }
    const script = host.model.script([{ calls: [asked] }, { calls: [how] }])
    session ??= await host.session()
    await host.evaluate((ctx, id) => {
      const began = Promise.withResolvers()
      globalThis.waitBegan = began.promise
      globalThis.waitsEnded = 0
      const follow = async (exec, next) => {
        if (exec.agent?.id !== id || exec.name !== 'wait_agent') return next()
        began.resolve()
        return next().finally(() => (globalThis.waitsEnded += 1))
      }
      ctx.on('tools/execute', follow, { global: true })
    }, session.id)
    await session.prompt(script.prompt)
    await Promise.all([host.work.started(call.key), host.evaluate(() => globalThis.waitBegan)])
    return { session, script, call, child }
  }
  const timedOut = () => poll(() => host.evaluate(() => globalThis.waitsEnded > 0), 'the wait to time out')
  const resultOfWait = async ({ script }) => toolResults(await script.requested(2))[1].text

  for (const line of ['/pause', '/pause force']) {
    it(`lets ${line} land, and sees no timeout that the pause caused`, async () => {
      const task = await waiting()
      await task.session.command(line)
      if (line === '/pause') host.work.release(task.call.key)
      const { calls } = await task.session.until(isPaused)
      assert.deepEqual(calls.map(({ name }) => name), line === '/pause' ? [] : ['work'])
      await timedOut()
      assert.deepEqual([(await task.session.state()).phase, task.script.requests.length], ['paused', 2])
      host.work.release(task.call.key)
      await task.session.command('/resume rerun')
      assert.equal(await resultOfWait(task), '{"timedOut":false}')
    })
  }

  it('sees none while only its subagent is paused', async () => {
    const task = await waiting()
    const { sessionId } = (await host.service('list')).find(({ parentId }) => parentId === task.session.id)
    await host.service('pause', sessionId)
    host.work.release(task.call.key)
    await timedOut()
    await host.service('resume', sessionId)
    assert.equal(await resultOfWait(task), '{"timedOut":false}')
  })

  it('still sees a timeout that no pause caused', async () => {
    const task = await waiting()
    assert.equal(await resultOfWait(task), '{"timedOut":true}')
    await task.session.command('/cancel')
  })

  it('hears a message that is sent during the pause', async () => {
    const task = await waiting()
    await task.session.command('/pause')
    host.work.release(task.call.key)
    await task.session.until(isPaused)
    const other = host.model.script([])
    await task.session.prompt(other.prompt)
    await other.requested(0)
    assert.equal(task.script.requests.length, 2)
  })

  it('in a program, whose deadline runs on, keeps its subagent working until the program has ended', async () => {
    const session = await host.session()
    await host.evaluate(host.dialect.useCodeMode, session.id)
    const code = `console.log(JSON.stringify(await tools.wait_agent({ timeout_ms: 60000 })))`
    const task = await waiting({ name: 'run_code', arguments: { code, description: 'Wait' } }, session)
    assert.match((await session.command('/pause')).text, /Waiting for:[^]*the program run_code/)
    host.work.release(task.call.key)
    await session.until(isPaused)
    await session.command('/resume')
    assert.match(await resultOfWait(task), /"timedOut":false/)
  })
})

eachHost('a sign-in that expires', (host) => {
  const causesOf = ({ pause }) => [pause.cause, ...pause.otherCauses.map(({ cause }) => cause)]

  it('leaves a paused task paused, with its held call and its message, also after a restart', async () => {
    const task = await pausedWithHeld(host, [work()])
    await sendAsPlugin(host, task.session.id, 'A reminder')
    await signOut(host, task.session.id)
    await task.session.idle()
    for (const next of [() => host.restart({ signal: 'SIGKILL' }), () => task.session.command('/resume skip')]) {
      await saved(host, task.session.id)
      const state = await task.session.state()
      assert.deepEqual([state.phase, causesOf(state).toSorted(), state.calls.length], ['paused', ['badKey', 'user'], 1])
      await next()
    }
    await poll(() => task.script.requests.some(({ messages }) => messages.some(({ text }) => text === 'A reminder')), 'the reminder')
    assert.deepEqual(host.work.runs(task.calls[0].key), NEVER_RAN)
  })

  it('pauses a running task, which goes on after a resume', async () => {
    const task = await inCall(host)
    await signOut(host, task.session.id)
    const state = await task.session.until(isPaused)
    assert.deepEqual([causesOf(state), state.interruptedTool.name], [['badKey'], 'work'])
    await task.session.command('/resume skip')
    await task.script.requested(1)
  })

  it('pauses the task whose request it refused, inside its turn', async () => {
    await host.evaluate((ctx) => {
      const failure = { code: 'ACCOUNT_TOKEN_INVALID', message: 'The token is not valid.', status: 401 }
      const stop = ctx.on('llm/stream', (request, next) => {
        if (request.purpose) return next()
        stop()
        return ReadableStream.from([{ type: 'finish', reason: { kind: 'error', failure } }])
      }, { global: true })
    })
    const call = work()
    const task = await host.run([{ calls: [call] }])
    assert.deepEqual(causesOf(await task.session.until(isPaused)), ['badKey'])
    await task.session.command('/resume')
    await finished(task, 1)
    assert.deepEqual([host.work.runs(call.key), await task.session.turns()], [RAN_ONCE, 1])
  })
})
