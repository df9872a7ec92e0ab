// `ctx.get("taskControl")` and the route.
import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { it } from 'node:test'
import { pathToFileURL } from 'node:url'
import {
  eachHost,
  finished,
  giveItAChance,
  inCall,
  isPaused,
  KILLED,
  NEVER_RAN,
  pausedWithHeld,
  RAN_ONCE,
  readRecord,
  snapshotWhere,
  work,
} from '../support/index.mjs'

const ROUTE = '/api/task-control'
const JSON_TYPE = { 'content-type': 'application/json' }

const TRUSTED = ['--trusted-host', 'any-port.example', 'one-port.example:8443']

eachHost('the service and the route', { args: TRUSTED }, (host) => {
  it('pause, state and resume answer synchronously, and take effect at once', async () => {
    const task = await inCall(host)
    const answers = await host.evaluate((ctx, id) => {
      const control = ctx.get('taskControl')
      return [control.pause(id).ok, control.state(id).phase, control.resume(id).ok, control.state(id).phase]
    }, task.session.id)
    assert.deepEqual(answers, [true, 'pausing', true, 'running'])
    host.work.release(task.call.key)
    await finished(task, 1)
  })

  it('state has the fields of the JavaScript plugin, and whenPaused waits for the disk', async () => {
    const [call, later] = [work({ hold: true }), work()]
    const { session, script } = await host.run([{ calls: [call, later] }])
    await host.work.started(call.key)
    const legacy = ({ status, paused, forced, interruptedTool, deferredTools, resumeContent }) => ({
      status,
      paused,
      forced,
      interruptedTool,
      deferredTools,
      resumeContent,
    })
    const nothing = { paused: false, forced: false, interruptedTool: null, deferredTools: null, resumeContent: null }
    assert.deepEqual(legacy(await session.state()), { ...nothing, status: 'running' })

    await host.service('pause', session.id, { mode: 'force' })
    const asTool = (made, index) => ({
      name: 'work',
      arguments: JSON.stringify(made.arguments),
      callId: script.callId(0, index),
    })
    assert.deepEqual(legacy(await host.service('whenPaused', session.id)), {
      status: 'idle',
      paused: true,
      forced: true,
      interruptedTool: asTool(call, 0),
      deferredTools: [asTool(later, 1)],
      resumeContent: [{ type: 'text', text: script.prompt }],
    })
    assert.deepEqual(
      readRecord(host, session.id).pause.calls.map(({ state }) => state),
      ['interrupted', 'held'],
    )
    assert.deepEqual(
      (await host.service('list')).filter(isPaused).map(({ sessionId }) => sessionId),
      [session.id],
    )

    assert.match((await host.service('cancel', session.id)).text, /Killed: work/)
    assert.deepEqual(legacy(await host.service('state', 'no-such-session')), { ...nothing, status: 'offline' })
  })

  it("the manual's example plugin works", async () => {
    const [, source] = readFileSync(new URL('../../docs/service.md', import.meta.url), 'utf8').match(
      /```js\n([^]*?)```/,
    )
    const file = join(host.home, 'example.mjs')
    writeFileSync(file, source)
    await host.evaluate(
      async (ctx, url) => void (await ctx.plugin({ ...(await ctx.loader.import(url)) })),
      pathToFileURL(file).href,
    )
    const { session, script } = await host.run([{ text: 'A long answer', stall: 'middle' }])
    await script.requested(0)
    assert.deepEqual(await session.command('/hold'), { kind: 'success', text: 'Held.' })
    await session.command('/cancel')
  })

  it('whenPaused resolves unpaused when the pause is withdrawn', async () => {
    const { session } = await inCall(host)
    const state = await host.evaluate((ctx, id) => {
      const control = ctx.get('taskControl')
      control.pause(id)
      const waiting = control.whenPaused(id)
      control.resume(id)
      return waiting
    }, session.id)
    assert.equal(state.paused, false)
    await session.command('/cancel')
  })

  it('resume asks for a choice, and takes one for each call', async () => {
    const task = await pausedWithHeld(host)
    const resume = (options) => host.service('resume', task.session.id, options)
    const [first, second] = [task.script.callId(0, 0), task.script.callId(0, 1)]
    for (const options of [
      {},
      { confirm: false },
      { choices: { [first]: 'skip' } },
      { confirm: true, choices: { typo: 'skip' } },
    ]) {
      const { ok, needConfirmation } = await resume(options)
      assert.deepEqual({ ok, needConfirmation }, { ok: false, needConfirmation: true })
    }
    assert.equal((await resume({ choices: { [first]: 'skip', [second]: 'rerun' } })).ok, true)
    await finished(task, 1)
    assert.deepEqual(
      task.calls.map(({ key }) => host.work.runs(key)),
      [NEVER_RAN, RAN_ONCE],
    )
  })

  it('a handle that outlives the plugin refuses, and its whenPaused still resolves', async () => {
    const { id } = await host.session()
    await host.evaluate((ctx) => void (globalThis.stale = ctx.get('taskControl')))
    await host.setPluginLoaded(false)
    await host.setPluginLoaded(true)
    const answers = await host.evaluate(
      (_, session) =>
        globalThis.stale.whenPaused(session).then(({ paused }) => [paused, globalThis.stale.pause(session).ok]),
      id,
    )
    assert.deepEqual(answers, [false, false])
  })

  it('no input throws or changes anything, and each refusal names the cause', async () => {
    const { session, call } = await inCall(host)
    const errors = await host.evaluate((ctx, id) => {
      const { pause, resume, cancel, state } = ctx.get('taskControl')
      const cycle = {}
      cycle.mode = cycle
      const hostile = new Proxy(
        {},
        {
          get: () => {
            throw new Error('trap')
          },
        },
      )
      const deep = JSON.parse(`${'{"mode":'.repeat(2000)}1${'}'.repeat(2000)}`)
      const odd = [
        undefined,
        null,
        7,
        7n,
        Symbol('s'),
        {},
        [],
        cycle,
        hostile,
        deep,
        () => {},
        '',
        '\ud800',
        '../settings',
        'x'.repeat(1e6),
      ]
      if (odd.some((value) => state(value).status !== 'offline')) return 'a state'
      if ([pause, resume, cancel].some((method) => odd.some((value) => method(value).ok !== false))) return 'an id'
      if ([7, 7n, 'force', ['force'], cycle, hostile, deep].some((value) => pause(id, value).ok !== false))
        return 'an option'
      return [
        pause(id, { mode: 'forse' }),
        pause(id, { mood: 'force' }),
        resume(id, { choice: 'skpi' }),
        cancel('nobody'),
      ].map(({ error }) => error)
    }, session.id)
    assert.equal(errors.length, 4, errors)
    for (const [index, cause] of [
      /forse.*safe.*force/,
      /mood/,
      /skpi.*rerun.*skip/,
      /Unknown session "nobody"/,
    ].entries())
      assert.match(errors[index], cause)
    assert.deepEqual([(await session.state()).phase, host.work.runs(call.key).aborted], ['running', 0])
    await session.command('/cancel')
  })

  it('a subscriber that throws breaks nobody else, and one that left hears no more', async () => {
    await host.evaluate((ctx) => {
      const { subscribe } = ctx.get('taskControl')
      globalThis.heard = []
      globalThis.leave = [
        subscribe(() => {
          throw new Error('broken listener')
        }),
        subscribe((id) => globalThis.heard.push(id)),
      ]
    })
    const { session } = await inCall(host)
    const heard = await host.evaluate(() => (globalThis.leave.forEach((leave) => leave()), globalThis.heard))
    assert.ok(heard.includes(session.id))
    await session.command('/cancel')
    assert.deepEqual(await host.evaluate(() => globalThis.heard), heard)
  })

  it('a call with half a character in its arguments is held like any other', async () => {
    const { session, calls } = await pausedWithHeld(host, [work({ description: 'half \ud83d' })])
    await giveItAChance(host)
    assert.deepEqual([host.work.runs(calls[0].key), (await session.state()).calls.length], [NEVER_RAN, 1])
    await session.command('/cancel')
  })

  it("the route refuses what DSH's own API refuses, and changes nothing", async () => {
    const { session, call } = await inCall(host)
    const body = JSON.stringify({ action: { op: 'cancel', target: { sessionId: session.id } } })
    const status = async (headers, more) =>
      (await host.rawRequest(ROUTE, { body, headers: { ...JSON_TYPE, ...headers }, ...more })).status
    assert.equal(await status({ host: 'foreign.example' }), 403)
    assert.equal(await status({ host: '127.0.0.1.foreign.example' }), 403)
    assert.equal(await status({ origin: 'http://foreign.example' }), 403)
    assert.equal(await status({ origin: 'null' }), 403)
    assert.equal(await status({ 'sec-fetch-site': 'cross-site' }), 403)
    assert.equal(await status({ 'content-type': 'text/plain' }), 415)
    assert.ok([404, 405].includes(await status({}, { method: 'PUT' })))
    if (host.can.askForLogin) assert.equal(await status({}, { loggedIn: false }), 401)
    assert.equal(await status({}, { body: body.padEnd(1024 * 1024 + 1) }), 413)
    for (const bad of ['', '{', '[]', '{"action":{"op":"explode"}}', '['.repeat(100_000)])
      assert.equal(await status({}, { body: bad }), 400)
    assert.equal(host.work.runs(call.key).aborted, 0)

    assert.equal(await status({ origin: new URL(host.url).origin }, { body: body.padEnd(1024 * 1024) }), 200)
    await session.idle()
    assert.deepEqual(host.work.runs(call.key), KILLED)
  })

  it("the route admits the trusted hosts that DSH's own API admits", async () => {
    const isRefused = async (path, name, origin = `http://${name}`) =>
      (await host.rawRequest(path, { body: {}, headers: { host: name, origin } })).status === 403
    for (const [expected, ...from] of [
      [false, 'any-port.example'],
      [false, 'ANY-PORT.example:1234'],
      [false, 'one-port.example:8443'],
      [true, 'one-port.example:1234'],
      [true, 'one-port.example'],
      [true, 'sub.any-port.example'],
      [true, 'any-port.example', 'http://one-port.example:8443'],
    ]) {
      const refusals = [await isRefused(ROUTE, ...from), await isRefused('/api/commands/execute', ...from)]
      assert.deepEqual(refusals, [expected, expected], from.join(' from '))
    }
  })

  it('a poll waits, and returns with the change', async () => {
    const { session } = await inCall(host)
    const { snapshot } = await host.route({ action: { op: 'poll' } })
    const phaseIn = ({ tasks }) => tasks.find((task) => task.sessionId === session.id).phase
    const changed = snapshotWhere(host, (later) => phaseIn(later) !== phaseIn(snapshot), snapshot)
    await host.service('pause', session.id)
    assert.equal(phaseIn(await changed), 'pausing')
    await session.command('/cancel')
  })

  it("command replies follow the page's language", async () => {
    const session = await host.session()
    await host.route({ lang: 'zh', action: { op: 'poll' } })
    assert.equal((await session.command('/pause')).text, '当前没有正在运行的任务，无需暂停。')
    await host.route({ lang: 'en', action: { op: 'poll' } })
    assert.match((await session.command('/pause')).text, /^Nothing is running/)
  })
})
