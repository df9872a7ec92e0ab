// The real DSH for Windows, under Wine, with the plugin of dist/. Run by `npm test -- windows`.
import assert from 'node:assert/strict'
import { readdirSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, before, describe, it } from 'node:test'
import { onWindows } from '../../scripts/lib/wine.ts'
import {
  finished,
  isIdle,
  isPaused,
  NEVER_RAN,
  pausedWithHeld,
  pauseNow,
  poll,
  RAN_ONCE,
  startHost,
  toolResults,
  work,
} from '../support/index.mjs'

const WHOLE_TREE = ['child', 'command', 'detached', 'grandchild', 'orphan', 'unmarked']

const pwsh = (parts = '', more = {}) => ({
  name: 'pwsh',
  arguments: { command: `node ${onWindows(join(import.meta.dirname, 'support/tree.cjs'))} ${parts}`, description: 'Work', ...more },
})

function ticksIn({ cwd }) {
  const files = readdirSync(cwd).filter((name) => name.endsWith('.ticks'))
  return Object.fromEntries(files.map((name) => [name.replace('.ticks', ''), statSync(join(cwd, name)).size]))
}

const write = ({ cwd }, name) => writeFileSync(join(cwd, name), '')

describe('DSH on Windows', () => {
  let host
  /** Another task's command, which nothing may stop. Its ticks are the tests' clock. */
  let bystander
  before(async () => {
    host = await startHost('windows', { plugin: process.env.WINDOWS_PACKAGE })
    bystander = await running(pwsh('', { run_in_background: true }), ['command'])
  })
  after(() => host?.close())

  async function running(call, roles, steps = []) {
    const task = await host.run([{ calls: [call] }, ...steps])
    await poll(() => roles.every((role) => role in ticksIn(task.session)), `${roles} to run. Host log:\n${host.log()}`, 20)
    return task
  }
  const wholeTree = (more) => running(pwsh('child detached unmarked orphan', more), WHOLE_TREE)

  /** The processes of a session that tick while the bystander ticks 25 times. */
  async function moving(session) {
    const [earlier, start] = [ticksIn(session), ticksIn(bystander.session).command]
    await poll(() => ticksIn(bystander.session).command > start + 25, 'the bystander to go on', 20)
    return Object.entries(ticksIn(session)).flatMap(([role, ticks]) => (ticks > earlier[role] ? [role] : [])).toSorted()
  }

  it('is installed by the one command, and the doctor finds nothing off', async () => {
    const { text } = await bystander.session.command('/task-control doctor')
    assert.match(text, /DSH 0\.2\.1-rc\.2, Node \S+, windows x86_64\nState folder: Z:\\/)
    assert.doesNotMatch(text, /^Off/m)
  })

  it('a safe pause holds the calls, and each runs once after it', async () => {
    const task = await pausedWithHeld(host, [work()])
    assert.deepEqual(host.work.runs(task.calls[0].key), NEVER_RAN)
    await task.session.command('/resume rerun')
    await finished(task, 1)
    assert.deepEqual([host.work.runs(task.calls[0].key), task.script.requests.length], [RAN_ONCE, 2])
  })

  it('safe stop cuts the answer, and sends the same request again', async () => {
    const { session, script } = await host.run([(_, attempt) => (attempt === 1 ? { text: 'A long answer', stall: 'middle' } : {})])
    await script.requested(0)
    await pauseNow(session, '/pause safe stop')
    await session.command('/resume')
    assert.deepEqual((await script.requested(0, 2)).messages, script.requests[0].messages)
  })

  it('freeze stops the whole tree, however often it is asked for, and resume carries it on', async () => {
    const task = await wholeTree()
    for (let round = 0; round < 2; round++) {
      assert.match(await pauseNow(task.session, '/pause freeze'), /^Paused/)
      await task.session.command('/pause freeze')
      assert.deepEqual(await moving(task.session), [])
      await task.session.command('/resume')
      assert.deepEqual(await moving(task.session), WHOLE_TREE)
    }
    for (const name of ['end', 'go']) write(task.session, name)
    assert.match(toolResults(await finished(task, 1))[0].text, /command ended/)
  })

  it('freeze leaves a shared server alone, and names it', async () => {
    const { session } = await running(pwsh('server child'), ['server', 'grandchild'])
    await pauseNow(session, '/pause freeze')
    assert.deepEqual(await moving(session), ['server'])
    assert.match((await session.state()).leftAlone[0].label, /tree\.cjs"? as server/)
    await session.command('/cancel')
  })

  it('freeze reaches what an earlier call left running, and /jobs ends it', async () => {
    const task = await running(pwsh('detached'), ['detached'], [{ text: 'Thinking on', stall: 'middle', calls: [work()] }])
    write(task.session, 'go')
    await task.script.requested(1)
    await task.session.command('/pause freeze')
    task.script.release(1)
    await task.session.until((state) => isPaused(state) && state.jobs[0]?.frozen)
    assert.deepEqual(await moving(task.session), [])
    await task.session.command('/jobs kill all')
    await task.session.until(({ jobs }) => jobs.length === 0)
    await task.session.command('/resume rerun')
    assert.deepEqual(await moving(task.session), [])
  })

  for (const lines of [['/pause force'], ['/cancel'], ['/pause freeze', '/pause force'], ['/pause freeze', '/cancel']]) {
    it(`${lines.join(', then ')} ends the whole tree`, async () => {
      const { session } = await wholeTree()
      for (const line of lines) await pauseNow(session, line)
      const state = await session.until((now) => isIdle(now) || (isPaused(now) && now.interruptedTool))
      assert.equal(state.interruptedTool?.name ?? state.cancelled.killed[0].name, 'pwsh')
      await session.command('/resume skip')
      await session.until(isIdle)
      assert.deepEqual([await moving(session), (await session.state()).jobs], [[], []])
    })
  }

  it("/jobs freezes, thaws and kills a background job's whole tree", async () => {
    const { session } = await wholeTree({ run_in_background: true })
    const [{ id, canFreeze }] = (await session.until(({ jobs }) => jobs[0]?.canFreeze)).jobs
    assert.ok(canFreeze)
    for (const [verb, expected] of [['freeze', []], ['thaw', WHOLE_TREE], ['freeze', []], ['kill', []]]) {
      assert.equal((await session.command(`/jobs ${verb} ${id}`)).kind, 'success')
      if (verb === 'kill') await session.until(({ jobs }) => jobs.length === 0)
      assert.deepEqual(await moving(session), expected, verb)
    }
  })

  it('a breakpoint on pwsh holds the call', async () => {
    const [session, script] = [await host.session(), host.model.script([{ calls: [pwsh()] }])]
    assert.equal((await session.command('/pause before pwsh tree.cjs')).kind, 'success')
    await session.prompt(script.prompt)
    assert.equal((await session.until(isPaused)).pause.cause, 'breakpoint')
    assert.deepEqual(ticksIn(session), {})
    write(session, 'go')
    await session.command('/resume rerun')
    assert.match(toolResults(await finished({ session, script }, 1))[0].text, /command ended/)
  })

  it('a paused and a frozen task are still paused after the host is killed, and go on', async () => {
    const [held, frozen] = [await pausedWithHeld(host, [work()]), await wholeTree()]
    await pauseNow(frozen.session, '/pause freeze')
    const ticks = ticksIn(frozen.session)
    await host.restart({ signal: 'SIGKILL' })
    for (const { session, script } of [held, frozen]) {
      assert.equal((await session.state()).phase, 'paused')
      await session.command('/resume skip')
      await script.requested(1)
    }
    assert.deepEqual([host.work.runs(held.calls[0].key), ticksIn(frozen.session)], [NEVER_RAN, ticks])
  })
})
