// After a crash, a command or a job that outlived its host is still the task's.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, before, it } from 'node:test'
import {
  allEnded,
  bash,
  countIn,
  eachHost,
  endLoops,
  finished,
  freezeThawAndKill,
  goesOn,
  isIdle,
  isPaused,
  loop,
  nohupLoop,
  pauseNow,
  poll,
  processesIn,
  runCommands,
  saved,
  sendMessage,
  standsStill,
} from '../support/index.mjs'

const COMMAND = bash(`echo $$ > pid; echo >> starts; ${loop()}`)
const LONG_CALL = bash('touch ready; sleep 300')
const JOB = bash(loop(), { run_in_background: true })

/** Puts a task for each scene, `{ calls, files?, pause?, endsAt? }`, through one crash. The result has them by name. */
function throughACrash(host, scenes) {
  const [tasks, ends] = [{}, []]
  before(async () => {
    for (const [name, { calls, files = [], pause, endsAt }] of Object.entries(scenes)) {
      const task = await runCommands(host, (end) => ends.push(end), calls, 'count', ...files)
      if (endsAt) await finished(task, endsAt)
      if (pause) await pauseNow(task.session, pause)
      await saved(host, task.session.id)
      tasks[name] = { ...task, countAtCrash: countIn(task.cwd) }
    }
    await host.restart({ signal: 'SIGKILL' })
  })
  after(() => Promise.all(ends.map((end) => end())))
  return tasks
}

const interrupted = (session) => session.until((state) => state.interruptedTool && isPaused(state))

/** The task's one job, which no host runs any more. */
async function leftoverOf(session) {
  assert.match((await session.command('/jobs')).text, /^left-.*echo >> count/)
  const { jobs } = await session.state()
  assert.deepEqual(jobs.map(({ leftover }) => leftover), [true])
  return jobs[0]
}

eachHost('what outlives a crash', (host) => {
  /** Each resolves once the task has done the first thing that follows from the choice. */
  const CHOICES = {
    async rerun({ session, script, cwd }) {
      await session.command('/resume confirm rerun')
      // The model is asked, or the command starts again.
      await poll(() => script.requests.length > 1 || countIn(cwd, 'starts') > 1, 'the task to go on')
    },
    skip: ({ session, script }) => session.command('/resume confirm skip').then(() => script.requested(1)),
    'a message': async ({ session }) => (await sendMessage(host, session)).requested(0),
    cancel: ({ session }) => session.command('/cancel').then(() => session.until(isIdle)),
  }
  const COMMANDS = { frozen: { calls: [COMMAND], pause: '/pause freeze' }, running: { calls: [COMMAND] } }
  const pairs = Object.keys(COMMANDS).flatMap((kind) => Object.keys(CHOICES).map((choice) => [kind, choice]))

  const tasks = throughACrash(host, {
    ...COMMANDS,
    ...Object.fromEntries(pairs.map(([kind, choice]) => [`${kind} ${choice}`, COMMANDS[kind]])),
    ending: COMMANDS.running,
    job: { calls: [JOB], endsAt: 1 },
    nohup: { calls: [bash(nohupLoop())], endsAt: 1 },
    jobOfPaused: { calls: [JOB, LONG_CALL], files: ['ready'], pause: '/pause force' },
    frozenJob: { calls: [JOB, LONG_CALL], files: ['ready'], pause: '/pause freeze' },
    laterJob: { calls: [JOB], endsAt: 1 },
  })

  it('a frozen command makes no progress, and the status names it', async () => {
    const { session, cwd, countAtCrash } = tasks.frozen
    const { calls } = await interrupted(session)
    await standsStill(host, cwd)
    assert.deepEqual([countIn(cwd), calls[0].process], [countAtCrash, 'frozen'])
    await session.until(({ pause }) => pause.safeToClose)
    assert.match((await session.command('/task-control')).text, /frozen[^]*echo >> starts|echo >> starts[^]*frozen/i)
  })

  it('a command that still runs is named, and the pause is not safe to close', async () => {
    const { session, cwd } = tasks.running
    const { calls, pause } = await interrupted(session)
    await goesOn(cwd)
    assert.deepEqual([pause.safeToClose, calls[0].process], [false, 'running'])
    assert.match((await session.command('/task-control')).text, /still run/i)
  })

  it('a command that ends by itself is no longer said to run', async () => {
    const { session, cwd } = tasks.ending
    assert.equal((await interrupted(session)).calls[0].process, 'running')
    endLoops(cwd)
    await session.until(({ calls, pause }) => calls[0].process === null && pause.safeToClose)
  })

  for (const [kind, choice] of pairs) {
    it(`${choice} first ends a ${kind} command, and nothing of the user's`, async (t) => {
      const task = tasks[`${kind} ${choice}`]
      const { session, cwd } = task
      await interrupted(session)
      const shell = Number(readFileSync(join(cwd, 'pid'), 'utf8'))
      const isAlive = (pid) => processesIn(cwd).some((process) => process.pid === pid)
      assert.ok(isAlive(shell))
      const terminal = spawn('sleep', ['300'], { cwd, env: { ...process.env, DSH_SESSION_ID: session.id } })
      t.after(() => terminal.kill())

      await CHOICES[choice](task)
      assert.deepEqual([isAlive(shell), isAlive(terminal.pid)], [false, true])
      await session.command('/cancel')
    })
  }

  for (const [what, name] of [['a background job', 'job'], ['what a call left running', 'nohup']]) {
    it(`${what} is listed, and can be frozen, thawed and killed`, async () => {
      const { session, cwd } = tasks[name]
      await goesOn(cwd)
      const { id, frozen } = await leftoverOf(session)
      assert.equal(frozen, false)
      await freezeThawAndKill(host, session, id)
    })
  }

  it("a paused task's job is in the status, makes the pause unsafe to close, and outlasts a cancel", async () => {
    const { session, cwd } = tasks.jobOfPaused
    await interrupted(session)
    assert.match((await session.command('/task-control')).text, /Still running/)
    assert.equal((await session.state()).pause.safeToClose, false)
    await session.command('/cancel')
    await goesOn(cwd)
    await leftoverOf(session)
  })

  it('a frozen job stays frozen until the task resumes', async () => {
    const { session, cwd, countAtCrash } = tasks.frozenJob
    await standsStill(host, cwd)
    assert.equal(countIn(cwd), countAtCrash)
    assert.equal((await leftoverOf(session)).frozen, true)
    await session.command('/resume skip')
    await goesOn(cwd)
  })

  it('a second crash forgets neither a job nor a frozen command', async () => {
    await host.restart({ signal: 'SIGKILL' })
    await leftoverOf(tasks.laterJob.session)
    await tasks.laterJob.session.command('/jobs kill all')
    await allEnded(tasks.laterJob.cwd)
    assert.equal((await interrupted(tasks.frozen.session)).calls[0].process, 'frozen')
    assert.equal(countIn(tasks.frozen.cwd), tasks.frozen.countAtCrash)
  })
})

eachHost('a crash in the sandbox, whose commands die with their host', { permission: 'default' }, (host) => {
  const tasks = throughACrash(host, {
    frozen: { calls: [COMMAND], pause: '/pause freeze' },
    running: { calls: [COMMAND] },
    job: { calls: [JOB], endsAt: 1 },
  })

  for (const kind of ['frozen', 'running']) {
    it(`a ${kind} command is interrupted, and nothing is said to run`, async () => {
      const { session, cwd } = tasks[kind]
      // The sandbox of DSH 0.1 ends only the shell, so a child that was frozen stays, and is named.
      const expected = () => (kind === 'frozen' && processesIn(cwd).length > 0 ? 'frozen' : null)
      await interrupted(session)
      const { jobs } = await session.until(({ calls, pause }) => calls[0].process === expected() && pause.safeToClose)
      assert.deepEqual(jobs, [])
      assert.equal((await session.command('/resume skip')).kind, 'success')
      await finished(tasks[kind], 1)
      await allEnded(cwd)
      assert.equal(countIn(cwd, 'starts'), 1)
    })
  }

  it('a job is not listed', async () => {
    const { session, cwd } = tasks.job
    await allEnded(cwd)
    assert.doesNotMatch((await session.command('/jobs')).text, /left-/)
    assert.deepEqual((await session.state()).jobs, [])
  })
})
