// Budgets, breakpoints, timed pauses and single steps.
import assert from 'node:assert/strict'
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { it } from 'node:test'
import {
  bash,
  eachHost,
  finished,
  inCall,
  isIdle,
  isPaused,
  KILLED,
  NEVER_RAN,
  pausedWithHeld,
  pausedWithInterrupted,
  pipeIn,
  RAN_ONCE,
  readRecord,
  recordPath,
  saved,
  subagent,
  toolResults,
  work,
  workParallel,
} from '../support/index.mjs'

const steps = (count, more) => Array.from({ length: count }, () => ({ calls: [work()], ...more }))

eachHost('limits', (host) => {
  /** Gives the commands to an idle session, and then starts the task. */
  async function startAfter(commands, plan, prepare) {
    const session = await host.session()
    for (const command of commands) assert.equal((await session.command(command)).kind, 'success')
    await prepare?.(session)
    const script = host.model.script(plan)
    await session.prompt(script.prompt)
    return { session, script }
  }

  it('a budget of steps that was set beforehand allows exactly those, and is used once', async () => {
    const task = await startAfter(['/pause after 3 steps'], steps(8))
    const { pause, limits, calls } = await task.session.until(isPaused)
    assert.deepEqual([task.script.requests.length, pause.cause, limits, calls], [3, 'budget', null, []])
    await task.session.command('/resume')
    await finished(task, 8)
    assert.equal(task.script.requests.length, 9)
  })

  it("a budget counts subagents' steps and tokens", async () => {
    const usage = { input: 900, output: 100 }
    for (const budget of ['5 steps', '4,500 tokens']) {
      const child = host.model.script([...steps(1, { usage, stall: 'start' }), ...steps(20, { usage })])
      const { session, script } = await startAfter(
        [`/pause after ${budget}`],
        [
          { calls: [subagent(child, { background: true })], usage },
          { text: 'It is on its way', usage },
        ],
      )
      // Tokens count when their answer ends, so only one may be under way.
      await script.requested(1)
      await session.idle()
      child.release(0)
      await session.until(isPaused)
      assert.equal(script.requests.length + child.requests.length, 5, budget)
      await session.command('/cancel')
    }
  })

  it('a budget of time pauses the task, and shows what is left', async () => {
    const { session, call } = await inCall(host)
    assert.match(
      (await session.command('/pause after 45m after 200K')).text,
      /^The task pauses after 200000 tokens or 4\d min/,
    )
    await session.command('/pause after 1s')
    assert.equal((await session.until((state) => state.pause)).pause.cause, 'budget')
    assert.equal(host.work.runs(call.key).aborted, 0)
    assert.match((await session.command('/pause clear')).text, /^Removed/)
    await session.command('/cancel')
  })

  it('a budget that ends with its task never catches the next one', async () => {
    const task = await startAfter(['/pause after 2 steps'], steps(1))
    await finished(task, 1)
    const next = host.model.script(steps(2))
    await task.session.prompt(next.prompt)
    await finished({ session: task.session, script: next }, 2)
  })

  /** A task that has used two steps, and is idle until `endJob` lets its background job end. */
  async function waitingForJob(commands) {
    let endJob
    const plan = [{ calls: [bash('cat pipe', { run_in_background: true })] }, { text: 'I will wait' }, ...steps(2)]
    const task = await startAfter(commands, plan, (session) => (endJob = pipeIn(session.cwd, 'pipe')))
    await task.script.requested(1)
    await task.session.idle()
    return { ...task, endJob }
  }

  for (const [kind, before, after] of [
    ['time', [], ['/pause after 1s']],
    ['steps', ['/pause after 2 steps'], []],
  ]) {
    it(`a budget of ${kind} that ends while the task waits for a job holds the job's notice`, async () => {
      const task = await waitingForJob(before)
      for (const command of after) await task.session.command(command)
      assert.equal((await task.session.until((state) => !state.limits)).pause?.cause, 'budget')
      await task.endJob()
      await task.session.until((state) => state.paused && state.waitingMessages === 1)
      assert.equal(task.script.requests.length, 2)
      await task.session.command('/resume')
      await finished(task, 4)
    })
  }

  it('/resume step takes one step also when a job has to end first', async () => {
    const task = await waitingForJob([])
    await task.session.command('/pause')
    await task.session.until(isPaused)
    await task.session.command('/resume step')
    await task.endJob()
    await task.script.requested(2)
    const { pause } = await task.session.until((state) => isPaused(state) || isIdle(state))
    assert.deepEqual([pause?.cause, task.script.requests.length], ['step', 3])
    await task.session.command('/cancel')
  })

  const push = (file) => bash(`touch ${file} # git push "origin"`)
  const exists = ({ session }, file) => existsSync(join(session.cwd, file))

  it('a breakpoint holds each matching call until the user chooses, and stays until cleared', async () => {
    const plan = [
      { calls: [bash('touch harmless'), push('first')] },
      { calls: [push('second')] },
      { calls: [push('third')] },
    ]
    const task = await startAfter(['/pause before BASH git push "origin"'], plan)
    const { pause, calls } = await task.session.until(isPaused)
    assert.deepEqual([pause.cause, calls.map((call) => call.atBreakpoint)], ['breakpoint', [true]])
    assert.match((await task.session.command('/resume all')).text, /left paused/)
    assert.deepEqual([exists(task, 'harmless'), exists(task, 'first')], [true, false])

    await task.session.command('/resume rerun')
    await task.session.until((state) => state.paused && state.calls[0]?.detail.includes('second'))
    await task.session.command('/pause clear')
    await task.session.command('/resume skip')
    await finished(task, 3)
    assert.deepEqual(
      ['first', 'second', 'third'].map((file) => exists(task, file)),
      [true, false, true],
    )
  })

  it("a breakpoint holds a subagent's call, which then needs a choice", async () => {
    const child = host.model.script([{ calls: [push('pushed')] }])
    const task = await startAfter(['/pause before bash git push'], [{ calls: [subagent(child)] }])
    await task.session.until(isPaused)
    assert.match((await task.session.command('/resume')).text, /At a breakpoint, not started: bash `touch pushed/)
    assert.equal(exists(task, 'pushed'), false)
    await task.session.command('/resume rerun')
    await child.requested(1)
    assert.equal(exists(task, 'pushed'), true)
    await task.session.until(isIdle)
  })

  it('a breakpoint that is set during a pause catches a call that is held already', async () => {
    const child = host.model.script([{ text: 'About to push', stall: 'middle', calls: [push('pushed')] }])
    const task = await host.run([{ calls: [subagent(child)] }])
    await child.requested(0)
    await task.session.command('/pause')
    child.release(0)
    await task.session.until(isPaused)
    await task.session.command('/pause before bash git push')
    assert.match((await task.session.command('/resume')).text, /At a breakpoint/)
    await task.session.command('/cancel')
  })

  for (const choice of ['rerun', 'skip']) {
    it(`a breakpoint holds a call inside a code-mode program (${choice})`, async () => {
      const code = `try { await tools.bash(${JSON.stringify(push('pushed').arguments)}) } catch (error) { console.log(error.message) }`
      const codeMode = (session) =>
        host.evaluate(host.dialect.useCodeMode, session.id)
      const task = await startAfter(
        ['/pause before bash git push'],
        [{ calls: [{ name: 'run_code', arguments: { code, description: 'Push' } }] }],
        codeMode,
      )
      const { calls } = await task.session.until(isPaused)
      assert.deepEqual([calls.map(({ name }) => name), exists(task, 'pushed')], [['bash'], false])
      await task.session.command(`/resume ${choice}`)
      const [result] = toolResults(await finished(task, 1))
      assert.deepEqual(
        [exists(task, 'pushed'), /chose to skip/.test(result.text)],
        [choice === 'rerun', choice === 'skip'],
      )
    })
  }

  it('a misspelt tool or an ambiguous amount changes nothing, and gets a question', async () => {
    const session = await host.session()
    assert.match((await session.command('/pause before bsah git push')).text, /no tool "bsah"\. Did you mean "bash"\?/)
    assert.match(
      (await session.command('/pause after 20')).text,
      /do you mean 20 steps or 20m or 20 tokens\? Nothing changed/,
    )
    assert.match((await session.command('/pause for 30')).text, /do you mean 30s or 30m or 30h\?/)
    assert.equal((await session.state()).limits, null)
  })

  it('/resume step runs one call or one model step at a time', async () => {
    const [first, second, later] = [workParallel(), workParallel(), work()]
    const { session, script } = await pausedWithHeld(host, [first, second], [{ calls: [later] }])
    const progress = async () => {
      assert.equal((await session.command('/resume step')).kind, 'success')
      await session.until((state) => state.paused && state.pause.cause === 'step')
      return [[first, second, later].map(({ key }) => host.work.runs(key).finished).join(''), script.requests.length]
    }
    const seen = [await progress(), await progress(), await progress(), await progress()]
    assert.deepEqual(seen, [
      ['100', 1],
      ['110', 1],
      ['110', 2],
      ['111', 2],
    ])
    await session.command('/resume step')
    await finished({ session, script }, 2)
  })

  it('a timed pause resumes by itself and runs its held calls, unless a call was interrupted', async () => {
    const [held, interrupted, reopened] = [
      await pausedWithHeld(host),
      await pausedWithInterrupted(host),
      await pausedWithHeld(host),
    ]
    assert.match((await interrupted.session.command('/pause for 45m')).text, /will not resume by itself/)
    assert.match((await reopened.session.command('/pause for 45m')).text, /resumes by itself at .*\d:\d\d, in 4\d min/)
    await reopened.session.command('/pause')
    assert.equal((await reopened.session.state()).pause.resumesAt, null)
    await interrupted.session.command('/pause for 1s')
    await held.session.command('/pause for 1.5s')
    await finished(held, 1)
    assert.deepEqual(
      [held.calls[0], interrupted.call, reopened.calls[0]].map(({ key }) => host.work.runs(key)),
      [RAN_ONCE, KILLED, NEVER_RAN],
    )
    await held.session.command('/cancel all')
  })

  it('a timed pause, a budget and a breakpoint survive kill -9', async () => {
    const timed = await pausedWithHeld(host)
    await timed.session.command('/pause for 45m')
    const call = work({ hold: true })
    const counted = await startAfter(
      ['/pause after 5 steps', '/pause before bash git push'],
      [...steps(2), { calls: [call] }, ...steps(9)],
    )
    await host.work.started(call.key)
    await saved(host, counted.session.id)
    await host.stop('SIGKILL')
    // All but two seconds of the time pass while DSH is down.
    const record = readRecord(host, timed.session.id)
    record.pause.resumeAt -= 45 * 60_000 - 2000
    writeFileSync(recordPath(host, timed.session.id), JSON.stringify(record))
    await host.restart()

    await timed.script.requested(1)
    const { limits } = await counted.session.until((state) => state.interruptedTool)
    assert.deepEqual([limits.steps, limits.breakpoints], [2, [{ tool: 'bash', text: 'git push' }]])
    await counted.session.command('/resume skip')
    await counted.session.until((state) => state.paused && state.pause.cause === 'budget')
    assert.equal(counted.script.requests.length, 5)
    await counted.session.command('/cancel')
  })
})
