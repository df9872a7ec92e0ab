// Other ways to run DSH: with approvals, headless, in code mode, with no addon, and without the plugin.
import assert from 'node:assert/strict'
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { dialects } from '../support/dialects.mjs'
import { linkDefaultHome } from '../support/dsh-cli.mjs'
import {
  bashNeedingApproval,
  eachHost,
  finished,
  giveItAChance,
  hostVersions,
  isIdle,
  isPaused,
  KILLED,
  mentions,
  pausedBetweenSteps,
  pausedWithHeld,
  pauseNow,
  poll,
  RAN_ONCE,
  readRecord,
  sendAsPlugin,
  startHeadless,
  startHost,
  toolResults,
  work,
} from '../support/index.mjs'

eachHost('the default permission mode', { permission: 'default' }, (host) => {
  async function atApproval() {
    const task = await host.run([{ calls: [bashNeedingApproval('touch ran')] }])
    return { ...task, approval: await task.session.approval(), hasRun: () => existsSync(join(task.session.cwd, 'ran')) }
  }

  it('a pending approval pauses at once, and its answer takes effect on resume', async () => {
    const task = await atApproval()
    assert.match(await pauseNow(task.session, '/pause force'), /^Paused/)
    await task.approval.allow()
    await task.session.until((state) => !state.awaitsUser)
    await giveItAChance(host)
    assert.equal(task.hasRun(), false)
    assert.equal((await task.session.command('/resume')).text, 'Resumed: running 1 call.')
    await finished(task, 1)
    assert.equal(task.hasRun(), true)
  })

  it('an approval that is still open after the resume can be answered then', async () => {
    const task = await atApproval()
    await task.session.command('/pause')
    await task.session.command('/resume')
    await task.approval.reject()
    assert.match(toolResults(await finished(task, 1))[0].text, /rejected/)
  })

  it('a call that was approved during the pause does not run after a cancel', async () => {
    const task = await atApproval()
    await task.session.command('/pause')
    await task.approval.allow()
    await task.session.until((state) => !state.awaitsUser)
    await task.session.command('/cancel')
    await task.session.idle()
    assert.equal(task.hasRun(), false)
  })

  it("an approval that a policy asks for before the call's body is held too", async () => {
    await host.evaluate(
      (ctx) =>
        void ctx.on('tools/pre-execute', (exec, next) =>
          exec.arguments.description === 'Ask first' ? { kind: 'ask' } : next(),
        ),
    )
    const call = work({ description: 'Ask first' })
    const task = await host.run([{ calls: [call] }])
    const approval = await task.session.approval()
    assert.match((await task.session.command('/pause')).text, /^Paused/)
    await approval.allow()
    await giveItAChance(host)
    assert.equal(host.work.runs(call.key).started, 0)
    await task.session.command('/resume')
    await finished(task, 1)
    assert.deepEqual(host.work.runs(call.key), RAN_ONCE)
  })
})

eachHost('work beyond the gates', (host) => {
  /** A task in a code-mode program that makes two calls. */
  async function inProgram() {
    const [first, second] = [work({ hold: true }), work()]
    const code = [first, second].map((call) => `await tools.work(${JSON.stringify(call.arguments)})`).join('\n')
    const script = host.model.script([{ calls: [{ name: 'run_code', arguments: { code, description: 'Do both' } }] }])
    const session = await host.session()
    await host.evaluate(host.dialect.useCodeMode, session.id)
    await session.prompt(script.prompt)
    await host.work.started(first.key)
    return { session, script, first, second }
  }

  it('a safe pause names a code-mode program, and waits for all of it', async () => {
    const task = await inProgram()
    assert.match((await task.session.command('/pause')).text, /Waiting for: the program run_code/)
    host.work.release(task.first.key)
    await task.session.until(isPaused)
    assert.deepEqual([host.work.runs(task.second.key), task.script.requests.length], [RAN_ONCE, 1])
    await task.session.command('/resume')
    await finished(task, 1)
  })

  it('force interrupts a code-mode program, and rerun starts it again', async () => {
    const task = await inProgram()
    await task.session.command('/pause force')
    assert.equal((await task.session.until(isPaused)).interruptedTool.name, 'run_code')
    assert.deepEqual(host.work.runs(task.first.key), KILLED)
    host.work.release(task.first.key)
    await task.session.command('/resume rerun')
    assert.ok(!toolResults(await finished(task, 1))[0].isError)
    assert.deepEqual(host.work.runs(task.second.key), RAN_ONCE)
  })

  const asksForSummary = ({ messages }) => /compaction engine|CHECKPOINT COMPACTION/.test(messages.at(-1).text)
  const COMPACTIONS = {
    'before a step': { text: 'x'.repeat(800_000), calls: [work()], usage: { input: 990_000 } },
    'after a request that was too long': {
      status: 400,
      body: { error: { message: 'maximum context length exceeded' } },
    },
  }
  for (const [when, cause] of Object.entries(COMPACTIONS)) {
    it(`a compaction ${when} finishes before even a forced pause lands`, async () => {
      const summary = Promise.withResolvers()
      const orSummary = (step) => (request) => (asksForSummary(request) ? summary.promise : step)
      // The summary takes the place of the prompt, and so names the script of what follows.
      const rest = host.model.script([{}, {}].map(orSummary))
      const plan = [{ text: 'x'.repeat(20_000), calls: [work()] }, cause, {}]
      const { session, script } = await host.run(plan.map(orSummary))
      const compaction = await poll(() => script.requests.find(asksForSummary), 'a compaction')
      assert.match((await session.command('/pause force')).text, /^Pausing/)
      summary.resolve({ text: rest.prompt })
      await session.until(isPaused)
      const isSummary = ({ type }) => type === 'compaction/summary'
      assert.deepEqual([compaction.closedEarly, (await session.events()).some(isSummary)], [false, true])

      const stepsOfTurn = () => rest.requests.filter((request) => !asksForSummary(request))
      assert.equal(stepsOfTurn().length, 0)
      await session.command('/resume')
      await session.until(isIdle)
      assert.equal(stepsOfTurn().length, 1)
    })
  }

  /** A task whose call has started a subagent of a provider outside DSH. */
  async function withExternalSubagent() {
    await host.evaluate((ctx) => {
      globalThis.externalRuns ??= (() => {
        const runs = []
        const start = async ({ signal }) => {
          const { promise: result, resolve } = Promise.withResolvers()
          signal.addEventListener('abort', () => resolve({ output: [], stopReason: 'aborted' }))
          runs.push(() => resolve({ output: [{ type: 'text', text: 'external report' }], stopReason: 'completed' }))
          return { id: crypto.randomUUID(), result, dispose: async () => {} }
        }
        ctx.subagents.registerProvider({ name: 'outside', capabilities: {}, inheritsParentContext: false, start })
        return runs
      })()
    })
    const session = await host.session()
    await host.evaluate(async (ctx, id) => {
      const tool = await ctx.loader.import('@deepseek-ai/dsh-tool-subagent')
      await ctx.agents
        .get(id)
        .ctx.plugin(tool, { provider: 'outside', toolName: 'outsider', maxDepth: 'provider-managed' })
    }, session.id)
    const script = host.model.script([
      { calls: [{ name: 'outsider', arguments: { description: 'Ask outside', prompt: 'Help' } }] },
    ])
    const started = host.evaluate((ctx) => new Promise((resolve) => ctx.on('subagent/start', () => resolve())))
    await session.prompt(script.prompt)
    await started
    return { session, script }
  }

  it('a safe pause names an external subagent and waits for it; force interrupts it', async () => {
    const safe = await withExternalSubagent()
    assert.match((await safe.session.command('/pause')).text, /Waiting for: an external subagent/)
    await host.evaluate(() => globalThis.externalRuns.at(-1)())
    await safe.session.until(isPaused)
    await safe.session.command('/resume')
    await safe.session.until(isIdle)
    assert.match(JSON.stringify(safe.script.requests.at(-1).messages), /external report/)

    const forced = await withExternalSubagent()
    await forced.session.command('/pause force')
    await forced.session.until(isPaused)
    await forced.session.command('/cancel')
  })
})

for (const version of hostVersions) {
  describe(`other set-ups (DSH ${version})`, () => {
    it('a headless run pauses and resumes through the service, and then exits', async (t) => {
      const call = work({ hold: true })
      const { host, session, script } = await startHeadless(version, [{ calls: [call] }, { text: 'the answer' }])
      t.after(() => host.close())
      await host.work.started(call.key)
      await host.service('pause', session.id, { mode: 'force' })
      assert.equal((await host.service('whenPaused', session.id)).paused, true)
      host.work.release(call.key)
      await host.service('resume', session.id, { confirm: true })
      const { code, stdout } = await host.exited
      assert.deepEqual([code, stdout.trim(), script.requests.length], [0, 'the answer', 2])
    })

    it('with no addon for the platform, DSH boots and works, and the user is told why', async (t) => {
      const host = await startHost(version, {
        beforeBoot: ({ pluginDir }) => rmSync(join(pluginDir, 'dist/addon'), { recursive: true }),
      })
      t.after(() => host.close())
      const why = new RegExp(`is off: its native addon for ${process.platform}-${process.arch} could not be loaded`)
      const { session, script } = await host.run([{ calls: [work()] }])
      await script.requested(1)
      assert.match(host.log(), why)
      assert.match((await session.command('/pause')).text, why)
      assert.match((await host.route({ action: { op: 'poll' } })).reply.error, why)
    })

    it('with no DSH_HOME, a pause is stored under ~/.dsh', async (t) => {
      let defaultHome
      const beforeBoot = (host) => (defaultHome = linkDefaultHome(host))
      const host = await startHost(version, { env: { DSH_HOME: undefined }, beforeBoot })
      t.after(() => host.close())
      const { session } = await pausedBetweenSteps(host)
      assert.equal(readRecord(host, session.id).home, defaultHome)
    })

    it('a session that used every feature opens and continues without the plugin', async (t) => {
      const host = await startHost(version)
      t.after(() => host.close())
      const { session } = await useEveryFeature(host)
      await host.restart({ plugin: false })
      const next = host.model.script([])
      await session.prompt(next.prompt)
      assert.match(JSON.stringify((await next.requested(0)).messages), /\[task-control\][^]*chose to skip/)
    })
  })
}

const [oldest, newest] = [hostVersions[0], hostVersions.at(-1)]
const canUpgrade = oldest !== newest && dialects[newest].can.openOlder
it(`a session and a pause of DSH ${oldest} carry on under ${newest}`, { skip: !canUpgrade }, async (t) => {
  const old = await startHost(oldest)
  const hosts = [old]
  t.after(async () => {
    // The first host deletes the folders that they share.
    for (const started of hosts.toReversed()) await started.close()
  })
  const used = await useEveryFeature(old)
  const paused = await pausedBetweenSteps(old)
  await sendAsPlugin(old, paused.session.id, 'a plugin message of the old form')
  await old.stop()

  const host = await startHost(newest, { home: old.home, model: old.model })
  hosts.push(host)
  const next = host.model.script([])
  await (await host.session(used.session.id)).prompt(next.prompt)
  await next.requested(0)

  const session = await host.session(paused.session.id)
  await session.command('/resume')
  assert.equal(mentions(await finished({ session, script: paused.script }, 2), ['of the old form']).length, 1)
  await host.restart()
  await session.prompt(next.prompt)
  await next.requested(0, 2)
})

/** A restart note, a cut request, a rerun, a skip, a redirect and a cancel, all in one session's log. */
async function useEveryFeature(host) {
  const [killed, skipped] = [work({ hold: true }), work({ hold: true })]
  const { session, script } = await pausedWithHeld(
    host,
    [work()],
    [
      { text: 'Cut me', stall: 'middle', calls: [killed, skipped] },
      { text: 'Cut me too', stall: 'middle' },
    ],
  )
  await host.restart({ signal: 'SIGKILL' })
  await session.command('/resume skip')
  await script.requested(1)
  await pauseNow(session, '/pause stop')
  script.release(1)
  await session.command('/resume')
  await host.work.started(killed.key)
  await pauseNow(session, '/pause force')
  host.work.release(killed.key)
  await session.command('/resume rerun')
  await host.work.started(skipped.key)
  await pauseNow(session, '/pause force')
  await session.command('/resume skip')
  await script.requested(2)
  await pauseNow(session, '/pause stop')
  const instead = host.model.script([{ text: 'Cancel me', stall: 'middle' }])
  await session.prompt(instead.prompt)
  await instead.requested(0)
  await session.command('/cancel')
  return { session }
}
