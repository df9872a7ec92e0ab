// Suspending commands in place, and ending what a killed call leaves behind.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { it } from 'node:test'
import {
  bash,
  callStarts,
  created,
  eachHost,
  finished,
  giveItAChance,
  inCall,
  isIdle,
  isPaused,
  pauseNow,
  pipeIn,
  poll,
  processesIn,
  statesIn,
  STOPS,
  subagent,
  toolResults,
} from '../support/index.mjs'

/** A grandchild that burns CPU until the file `go` exists. */
const busy = (name) =>
  `echo ${name}-before; (bash -c 'touch ${name}; until [ -e go ] || ((SECONDS > 300)); do :; done'; true); echo ${name}-after`
/** Descendants that DSH's own kill misses: in a session of their own, with no environment, and deaf to TERM. */
const ESCAPING = `setsid sleep 300 & env -i setsid sleep 300 & (trap '' TERM; touch ready; sleep 300) & wait`

async function running(host, calls, ...files) {
  const session = await host.session()
  const script = host.model.script([{ calls }])
  await session.prompt(script.prompt)
  await Promise.all(files.map((name) => created(session.cwd, name)))
  return { session, script, go: () => writeFileSync(join(session.cwd, 'go'), '') }
}

const withCommandAndJob = (host) =>
  running(host, [bash(busy('job'), { run_in_background: true }), bash(busy('command'))], 'job', 'command')

function freezesAndCarriesOn(host) {
  it('a command with grandchildren and a background job stand still, and finish after resume with their output whole', async () => {
    const task = await withCommandAndJob(host)
    const text = await pauseNow(task.session, '/pause freeze')
    assert.match(text, /^Paused\.\nFrozen: bash `echo command-before[^]*Frozen: 1 background job/)
    const frozen = processesIn(task.session.cwd)
    assert.ok(frozen.length >= 4)
    assert.equal(statesIn(task.session.cwd), 'T')
    assert.equal((await task.session.state()).pause.safeToClose, true)

    task.go()
    await giveItAChance(host)
    assert.deepEqual(processesIn(task.session.cwd), frozen)
    assert.equal((await task.session.command('/resume')).text, 'Resumed.')
    assert.match(toolResults(await task.script.requested(1))[1].text, /^command-before\ncommand-after/)
    const { finishedJobs } = await task.session.until((state) => state.finishedJobs.length > 0 && isIdle(state))
    assert.equal(finishedJobs[0].status, 'completed')
  })

  it("a subagent's command is frozen with its parent", async () => {
    const child = host.model.script([{ calls: [bash(busy('child'))] }])
    const { session, go } = await running(host, [subagent(child)], 'child')
    await session.command('/pause freeze')
    await session.until(isPaused)
    assert.equal(statesIn(session.cwd), 'T')
    go()
    await session.command('/resume')
    assert.match(toolResults(await child.requested(1))[0].text, /^child-before\nchild-after/)
    await session.until(isIdle)
  })

  for (const command of ['/pause force', '/cancel']) {
    it(`${command} leaves no descendant of the killed call alive when it answers`, async () => {
      const { session } = await running(host, [bash(ESCAPING)], 'ready')
      assert.match(await pauseNow(session, command), /^(Paused|Cancelled)/)
      assert.deepEqual(processesIn(session.cwd), [])
      await session.command('/cancel')
    })
  }
}

eachHost('freezing in the sandbox', { permission: 'default' }, freezesAndCarriesOn)

eachHost('freezing', (host) => {
  freezesAndCarriesOn(host)

  it('a process that forks fast does not slip through', async () => {
    const forker =
      'touch ready; for lane in 1 2 3; do (until [ -e go ] || ((SECONDS > 300)); do (sleep 0.05 &); done) & done; wait'
    const task = await running(host, [bash(forker)], 'ready')
    for (let round = 0; round < 3; round++) {
      await task.session.command('/pause freeze')
      await task.session.until(isPaused)
      // A parent inside vfork waits in the kernel for its stopped child.
      assert.match(statesIn(task.session.cwd), /^[TD]+$/)
      await task.session.command('/resume')
    }
    task.go()
    await finished(task, 1)
  })

  it("another task's processes, and the user's own with the session's id, are never signalled", async (t) => {
    const [frozen, other] = await Promise.all([
      running(host, [bash(busy('one'))], 'one'),
      running(host, [bash('touch two; sleep 300')], 'two'),
    ])
    const terminal = spawn('sleep', ['300'], {
      cwd: other.session.cwd,
      env: { ...process.env, DSH_SESSION_ID: frozen.session.id },
    })
    t.after(() => terminal.kill())
    await pauseNow(frozen.session, '/pause freeze')
    assert.equal(statesIn(frozen.session.cwd), 'T')
    assert.doesNotMatch(statesIn(other.session.cwd), /T/)
    await frozen.session.command('/cancel')
    assert.ok(processesIn(other.session.cwd).some(({ pid }) => pid === terminal.pid))
    await other.session.command('/cancel')
  })

  it('a call that is no process is waited for, and other modes leave jobs running', async () => {
    const task = await inCall(host)
    assert.match((await task.session.command('/pause freeze')).text, /^Pausing\.\nWaiting for: work/)
    await task.session.command('/cancel')

    const { session, go } = await withCommandAndJob(host)
    assert.match(await pauseNow(session, '/pause force'), /Still running: 1 background job/)
    assert.doesNotMatch(statesIn(session.cwd), /T/)
    assert.match(await pauseNow(session, '/pause freeze'), /Frozen: 1 background job/)
    go()
    await session.command('/cancel')
  })

  it('a freeze lands while the model waits for the output of a job that it has frozen', async () => {
    const session = await host.session()
    const waitForJob = async () => ({
      calls: [
        {
          name: 'job_output',
          arguments: { job_id: (await session.state()).jobs[0].id, wait: true, timeout_ms: 300_000 },
        },
      ],
    })
    const script = host.model.script([{ calls: [bash(busy('job'), { run_in_background: true })] }, waitForJob])
    await Promise.all([callStarts(host, script.callId(1)), session.prompt(script.prompt), created(session.cwd, 'job')])
    await session.command('/pause freeze')
    await session.until(isPaused)
    writeFileSync(join(session.cwd, 'go'), '')
    await session.command('/resume')
    assert.match(toolResults(await script.requested(2))[1].text, /job-before\njob-after/)
  })

  const WAIT_FOR_GO = 'touch ready; until [ -e go ] || ((SECONDS > 300)); do sleep 0.05; done'

  it('a command whose environment is hidden, as on macOS, is proved by its launch', async () => {
    const hidden = bash(`exec env -i /bin/bash -c '${WAIT_FOR_GO}'`)
    const [task, other] = [await running(host, [hidden], 'ready'), await running(host, [hidden], 'ready')]
    assert.match(await pauseNow(task.session, '/pause freeze'), /^Paused/)
    assert.match(statesIn(task.session.cwd), /T/)
    assert.doesNotMatch(statesIn(other.session.cwd), /T/)
    for (const { go } of [task, other]) go()
    await task.session.command('/resume')
    await Promise.all([finished(task, 1), finished(other, 1)])
  })

  it("a command that cannot be proved to be the task's is waited for, and the status says so", async () => {
    const unmarked = `exec env -u DSH_TASK_CONTROL_CALL /bin/bash -c '${WAIT_FOR_GO}'`
    const task = await running(host, [bash(unmarked)], 'ready')
    await task.session.command('/pause freeze')
    await task.session.until((state) => state.waitingFor[0]?.kind === 'unfreezable')
    assert.match((await task.session.command('/task-control')).text, /^Pausing[^]*cannot be frozen here/)
    assert.doesNotMatch(statesIn(task.session.cwd), /T/)
    task.go()
    await task.session.until(isPaused)
    await task.session.command('/resume')
    await finished(task, 1)
  })

  it('force overtakes a freeze, and cancel leaves nothing suspended', async () => {
    const { session, go } = await withCommandAndJob(host)
    await pauseNow(session, '/pause freeze')
    assert.match(await pauseNow(session, '/pause force'), /Interrupted, outcome unknown: bash `echo command-before/)
    assert.match((await session.command('/cancel')).text, /Still running: 1 background job/)
    assert.match(statesIn(session.cwd), /^[RSD]+$/)
    go()
  })

  it("DSH's timeout during a freeze interrupts the command, unless this host makes it a job", async () => {
    const session = await host.session()
    const open = pipeIn(session.cwd, 'pipe')
    const script = host.model.script([{ calls: [bash('echo before; touch ready; cat pipe', { timeoutMs: 6000 })] }])
    await session.prompt(script.prompt)
    await created(session.cwd, 'ready')
    const text = await pauseNow(session, '/pause freeze')
    if (!host.can.keepTimedOutCommand) {
      assert.match(text, /DSH's timeout interrupts it in \d/)
      await session.until((state) => state.interruptedTool)
      assert.equal((await session.command('/resume')).kind, 'error')
      await session.command('/resume skip')
      assert.match(toolResults(await finished({ session, script }, 1))[0].text, /It had started and was interrupted/)
      assert.deepEqual(processesIn(session.cwd), [])
    } else {
      await session.until((state) => state.jobs[0]?.frozen)
      assert.equal(statesIn(session.cwd), 'T')
      await session.command('/resume')
      await open('after')
      const { finishedJobs } = await session.until((state) => state.finishedJobs.length > 0)
      assert.match((await session.command(`/jobs output ${finishedJobs[0].id}`)).text, /^before\nafter/)
    }
  })

  // After a crash they stay frozen, as outlived.test.mjs shows.
  for (const [stop, stopAndStart] of Object.entries(STOPS).filter(([name]) => name !== 'kill -9')) {
    it(`after ${stop}, no process is left suspended, and the frozen call counts as interrupted`, async () => {
      // The system itself continues a stopped group that loses its parent, but not a session of its own.
      const escapee = `setsid bash -c 'touch escapee; until [ -e go ] || ((SECONDS > 300)); do sleep 0.05; done' & wait`
      const { session, go } = await running(
        host,
        [bash(escapee, { run_in_background: true }), bash(busy('command'))],
        'escapee',
        'command',
      )
      await pauseNow(session, '/pause freeze')
      go()
      await stopAndStart(host)
      await poll(() => !statesIn(session.cwd).includes('T'), 'every process to be let go', 50)
      assert.equal((await session.until((state) => state.interruptedTool)).interruptedTool.name, 'bash')
      await session.command('/cancel')
    })
  }
})
