// What tries to wake a paused or cancelled task: jobs, plugins, goals, and the person.
import assert from 'node:assert/strict'
import { writeFile } from 'node:fs/promises'
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { it } from 'node:test'
import {
  askUser,
  bash,
  eachHost,
  finished,
  forgotten,
  giveItAChance,
  inCall,
  isIdle,
  isPaused,
  KILLED,
  mentions,
  NEVER_RAN,
  pausedBetweenSteps,
  pausedWithHeld,
  pausedWithInterrupted,
  pauseNow,
  RAN_ONCE,
  readRecord,
  sendAsPlugin,
  stallBeforeStep,
  STOPS,
  toolResults,
  work,
} from '../support/index.mjs'

/** A task that is in a call, with a background job that ends when the test says so. */
async function withJob(host) {
  const session = await host.session()
  const pipe = join(session.cwd, 'pipe')
  execFileSync('mkfifo', [pipe])
  const call = work({ hold: true })
  const script = host.model.script([{ calls: [bash('cat pipe', { run_in_background: true }), call] }])
  await session.prompt(script.prompt)
  await host.work.started(call.key)
  async function endJob() {
    await writeFile(pipe, 'job output')
    await session.until((state) => state.jobs.length === 0)
  }
  return { session, script, call, endJob }
}

const jobNotices = (request) =>
  request.messages.filter(({ role, text }) => role === 'user' && /background job .* finished/i.test(text))

eachHost('messages', (host) => {
  it("a job's notice waits during a pause, and arrives once", async () => {
    const task = await withJob(host)
    await task.session.command('/pause')
    host.work.release(task.call.key)
    const paused = await task.session.until(isPaused)
    assert.deepEqual([paused.jobs.map(({ label }) => label), paused.pause.safeToClose], [['cat pipe'], false])

    await task.endJob()
    await task.session.until((state) => state.waitingMessages === 1 && state.pause.safeToClose)
    await giveItAChance(host)
    assert.equal(task.script.requests.length, 1)
    await task.session.command('/resume')
    await task.session.until(isIdle)
    assert.equal(jobNotices(task.script.requests.at(-1)).length, 1)
  })

  it("after a cancel, a job's notice waits for the next message", async () => {
    const { session, script, endJob } = await withJob(host)
    assert.match((await session.command('/cancel')).text, /Still running: 1 background job \(cat pipe\)/)
    await endJob()
    await giveItAChance(host)
    assert.deepEqual([script.requests.length, await session.turns()], [1, 1])

    const next = host.model.script([])
    await session.prompt(next.prompt)
    assert.equal(jobNotices(await finished({ session, script: next }, 0)).length, 1)
    assert.equal(script.requests.length, 1)
  })

  async function idleWithJob() {
    const task = await withJob(host)
    host.work.release(task.call.key)
    await finished(task, 1)
    return task
  }

  it('a task that has ended its turn to wait for a job can be paused, and the notice then waits', async () => {
    const task = await idleWithJob()
    assert.match((await task.session.command('/pause')).text, /^Paused\.\nStill running: 1 background job/)
    await task.endJob()
    await task.session.until((state) => state.waitingMessages === 1)
    await giveItAChance(host)
    assert.equal(task.script.requests.length, 2)
    await task.session.command('/resume')
    assert.equal(jobNotices(await finished(task, 2)).length, 1)
  })

  it('such a task can be cancelled too', async () => {
    const task = await idleWithJob()
    assert.match((await task.session.command('/cancel')).text, /^Cancelled/)
    await task.endJob()
    await giveItAChance(host)
    assert.equal(task.script.requests.length, 2)
  })

  it('a cancelled task stays so through a reload of the plugin', async () => {
    const task = await withJob(host)
    await task.session.command('/cancel')
    await STOPS['an unload'](host)
    await task.endJob()
    await giveItAChance(host)
    assert.equal(task.script.requests.length, 1)
  })

  it("a prompt that waits behind DSH's maintenance, such as /compact, can be paused", async () => {
    const [session, script] = [await host.session(), host.model.script([])]
    await host.evaluate(
      (ctx, id) =>
        void ctx.agents.get(id).runMaintenance(() => (globalThis.maintenance = Promise.withResolvers()).promise),
      session.id,
    )
    await session.prompt(script.prompt)
    assert.match((await session.command('/pause')).text, /^Pausing/)
    await host.evaluate(() => globalThis.maintenance.resolve())
    await session.until(isPaused)
    assert.equal(script.requests.length, 0)
    await session.command('/resume')
    await finished({ session, script }, 0)
  })

  it('a redirect before the first request brings the prompt along, instead of running it afterwards', async () => {
    const [session, first, instead] = [await host.session(), host.model.script([]), host.model.script([])]
    const compaction = await stallBeforeStep(host, session.id)
    await session.prompt(first.prompt)
    await compaction.started()
    await session.command('/pause')
    await compaction.end()
    await session.until(isPaused)
    await session.prompt(instead.prompt)
    const prompts = [first.prompt, instead.prompt]
    assert.deepEqual(
      [mentions(await finished({ session, script: instead }, 0), prompts), first.requests.length],
      [prompts, 0],
    )
  })

  it("other plugins' messages wait, even as the user's, are counted, and arrive once in order", async () => {
    const task = await pausedBetweenSteps(host)
    const texts = ['first note', 'second note', 'third note', 'fourth note']
    await sendAsPlugin(host, task.session.id, texts[0], { how: 'steer' })
    await sendAsPlugin(host, task.session.id, texts[1], { how: 'inject' })
    await sendAsPlugin(host, task.session.id, texts[2], { source: { kind: 'user' } })
    await sendAsPlugin(host, task.session.id, texts[3])
    await giveItAChance(host)
    assert.equal(task.script.requests.length, 1)
    assert.match((await task.session.command('/task-control')).text, /Waiting until resume: 4 messages/)

    await task.session.command('/resume')
    await task.session.until(isIdle)
    assert.deepEqual(mentions(task.script.requests.at(-1), texts), texts)
  })

  it('the paused task finishes before the messages queued behind it', async () => {
    const task = await inCall(host, { steps: [{ calls: [work()] }] })
    const queued = host.model.script([])
    await task.session.prompt(queued.prompt)
    await task.session.command('/pause')
    host.work.release(task.call.key)
    await task.session.until(isPaused)
    await task.session.command('/resume')
    const { receivedAt } = await queued.requested(0)
    assert.deepEqual(
      task.script.requests.map((request) => request.receivedAt < receivedAt),
      [true, true, true],
    )
  })

  it('a pause during the last answer holds the queued message that would run next', async () => {
    const { session, script } = await host.run([{ text: 'the last answer', stall: 'middle' }])
    await script.requested(0)
    const queued = host.model.script([])
    await session.prompt(queued.prompt)
    await session.command('/pause')
    script.release(0)
    assert.equal((await session.until(isPaused)).waitingMessages, 1)
    assert.match((await session.command('/cancel')).text, /Kept 1 queued message/)

    const next = host.model.script([])
    await session.prompt(next.prompt)
    await finished({ session, script: next }, 0)
    assert.equal(queued.requests.length, 1)
  })

  const PAUSES = {
    'between steps': () => pausedBetweenSteps(host),
    'with held calls': () => pausedWithHeld(host),
    'with an interrupted call': () => pausedWithInterrupted(host),
    async 'with its request cut'() {
      const task = await host.run([{ text: 'never finished', stall: 'middle' }])
      await task.script.requested(0)
      await task.session.command('/pause safe stop')
      return task
    },
    async 'at a question'() {
      const task = await host.run([{ calls: [askUser()] }])
      await task.session.question()
      await task.session.command('/pause')
      return task
    },
  }
  for (const [where, pause] of Object.entries(PAUSES)) {
    for (const mode of ['queue', 'steer']) {
      it(`a person's message (${mode}) redirects a task paused ${where}, ahead of the queue, and can be paused again`, async () => {
        const { session, script, calls = [], call } = await pause()
        await sendAsPlugin(host, session.id, 'queued earlier')
        const next = work({ hold: true })
        const instead = host.model.script([{ calls: [next] }])
        await session.prompt(instead.prompt, { mode })
        const request = await instead.requested(0)
        assert.deepEqual(
          [script.requests.length, mentions(request, [instead.prompt, 'queued earlier'])],
          [1, [instead.prompt]],
        )
        for (const { key } of calls) assert.deepEqual(host.work.runs(key), NEVER_RAN)
        if (call) assert.equal(host.work.runs(call.key).started, 1)
        if (calls.length > 0) assert.match(toolResults(request)[1].text, /sent a new message instead.*had not started/)

        await host.work.started(next.key)
        await pauseNow(session, '/pause force')
        assert.deepEqual([(await session.state()).phase, host.work.runs(next.key)], ['paused', KILLED])
        await session.command('/resume skip')
        await session.until(isIdle)
        assert.deepEqual(mentions(instead.requests.at(-1), [instead.prompt, 'queued earlier']), [
          instead.prompt,
          'queued earlier',
        ])
      })
    }
  }

  it('a message sent while pausing lets the running call finish, and then redirects', async () => {
    const [running, held] = [work({ hold: true }), work()]
    const { session, script } = await host.run([{ calls: [running, held] }])
    await host.work.started(running.key)
    await session.command('/pause')
    const instead = host.model.script([])
    await session.prompt(instead.prompt)
    host.work.release(running.key)
    await finished({ session, script: instead }, 0)
    assert.deepEqual(
      [host.work.runs(running.key), host.work.runs(held.key), script.requests.length],
      [RAN_ONCE, NEVER_RAN, 1],
    )
  })

  it('cancel keeps queued messages and says that they run first; cancel clear drops them', async () => {
    for (const clear of [false, true]) {
      const { session } = await inCall(host)
      const [queued, next] = [host.model.script([]), host.model.script([])]
      await session.prompt(queued.prompt)
      const { text } = await session.command(clear ? '/cancel clear' : '/cancel')
      assert.match(
        text,
        clear ? /Dropped 1 queued message/ : /Kept 1 queued message, which will run before your next message/,
      )
      await giveItAChance(host)
      assert.equal(queued.requests.length, 0)
      await session.prompt(next.prompt)
      assert.deepEqual(
        mentions(await finished({ session, script: next }, 0), [queued.prompt]),
        clear ? [] : [queued.prompt],
      )
    }
  })

  it('what a cancelled pause kept stays on disk until it is delivered, and no longer', async () => {
    const { session } = await pausedBetweenSteps(host)
    await sendAsPlugin(host, session.id, 'a waiting note', { how: 'steer' })
    await session.command('/cancel')
    await session.until(isIdle)
    assert.match(JSON.stringify(readRecord(host, session.id).messages), /a waiting note/)
    const next = host.model.script([])
    await session.prompt(next.prompt)
    assert.deepEqual(mentions(await finished({ session, script: next }, 0), ['a waiting note']), ['a waiting note'])
    await forgotten(host, session.id)
  })

  /** Every round of this goal is the script's step 0, which stalls until it is released. */
  async function inGoalRound() {
    const rounds = []
    const script = host.model.script([() => (rounds[script.requests.length - 1] ??= Promise.withResolvers()).promise])
    const session = await host.session()
    await session.command(`/goal ${script.prompt}`)
    await script.requested(0)
    return { session, script, endRound: () => rounds.at(-1).resolve({ text: 'one round done' }) }
  }

  it('a pause between goal rounds holds the next round, and the goal goes on after resume', async () => {
    const { session, script, endRound } = await inGoalRound()
    await session.command('/pause')
    endRound()
    await session.until(isPaused)
    await giveItAChance(host)
    assert.equal(script.requests.length, 1)
    await session.command('/resume')
    await script.requested(0, 2)
    endRound()
    await script.requested(0, 3)
    await session.command('/cancel')
    await giveItAChance(host)
    assert.deepEqual([script.requests.length, (await session.state()).phase], [3, 'idle'])
  })

  it('a redirect arrives even when the goal round that was held is no longer valid', async () => {
    const { session, endRound } = await inGoalRound()
    await session.command('/pause')
    endRound()
    await session.until((state) => state.paused)
    await giveItAChance(host)
    await session.command('/goal clear')
    const instead = host.model.script([])
    await session.prompt(instead.prompt)
    await finished({ session, script: instead }, 0)
  })

  it('a goal that the user paused after a restart stays paused when the task resumes', async () => {
    const { session, script, endRound } = await inGoalRound()
    await session.command('/pause')
    endRound()
    await session.until(isPaused)
    await host.restart({ signal: 'SIGKILL' })
    assert.equal((await session.command('/goal pause')).kind, 'success')
    await session.command('/resume')
    await script.requested(1)
    await session.idle()
    assert.equal(await host.evaluate((ctx, id) => ctx.goals.get(ctx.agents.get(id)).phase, session.id), 'paused')
  })

  it('a goal goes on after a reload and a resume', async () => {
    const { session, script, endRound } = await inGoalRound()
    await session.command('/pause')
    endRound()
    await session.until(isPaused)
    await host.setPluginLoaded(false)
    await host.setPluginLoaded(true)
    await session.command('/resume')
    await script.requested(0, 2)
    await session.command('/cancel')
  })

  it('a goal goes on after a restart and a resume', async () => {
    const { session, script, endRound } = await inGoalRound()
    await session.command('/pause')
    endRound()
    await session.until(isPaused)
    await host.restart()
    await session.command('/resume')
    await script.requested(0, 2)
    await session.command('/cancel')
  })

  it('all acts on every task; resume all leaves out and names one with an interrupted call', async () => {
    const interrupted = await pausedWithInterrupted(host)
    const tasks = await Promise.all([1, 2, 3].map(() => inCall(host, { steps: [{ calls: [work({ hold: true })] }] })))
    const [{ session }] = tasks
    assert.equal((await session.command('/pause all')).text, 'Pausing 3 tasks.')
    for (const { call } of tasks) host.work.release(call.key)
    await Promise.all(tasks.map((task) => task.session.until(isPaused)))

    const { text } = await session.command('/resume all')
    assert.match(text, new RegExp(`^Resuming 3 tasks\\.\\n.*${interrupted.session.id}.*left paused`))
    await Promise.all(tasks.map(({ script }) => script.requested(1)))
    assert.deepEqual(host.work.runs(interrupted.call.key), KILLED)
    assert.match((await session.command('/cancel all')).text, /^Cancelled 4 tasks/)
    await Promise.all([interrupted, ...tasks].map((task) => task.session.until(isIdle)))
  })
})
