// What each command does, and what it answers.
import assert from 'node:assert/strict'
import { readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { it } from 'node:test'
import {
  askUser,
  bash,
  callStarts,
  created,
  eachHost,
  finished,
  forgotten,
  giveItAChance,
  inCall,
  isIdle,
  isPaused,
  KILLED,
  NEVER_RAN,
  pausedBetweenSteps,
  pausedWithHeld,
  pausedWithInterrupted,
  pauseNow,
  RAN_ONCE,
  readRecord,
  recordPath,
  toolResults,
  work,
  workParallel,
  workTimed,
} from '../support/index.mjs'

eachHost('the commands', (host) => {
  it('a safe pause waits for the call, names it, and is on disk when it answers', async () => {
    const { session, script, call } = await inCall(host, { call: work({ hold: true, description: 'Build the docs' }) })
    const reply = await session.command('/pause')
    assert.match(reply.text, /^Pausing\.\nWaiting for: work .*Build the docs/)
    assert.equal(readRecord(host, session.id).pause.landed, false)
    assert.equal(statSync(recordPath(host, session.id)).mode & 0o777, 0o600)
    assert.equal(statSync(dirname(recordPath(host, session.id))).mode & 0o777, 0o700)

    host.work.release(call.key)
    await session.until(isPaused)
    assert.equal(readRecord(host, session.id).pause.landed, true)
    assert.deepEqual(await session.command('/resume'), { kind: 'success', text: 'Resumed.' })
    await finished({ session, script }, 1)
    assert.deepEqual(host.work.runs(call.key), RAN_ONCE)
    await forgotten(host, session.id)
  })

  it('/resume with held calls changes nothing, and lists each with its purpose and what to type', async () => {
    const { session, calls } = await pausedWithHeld(host, [
      work({ description: 'First thing' }),
      bash('echo second', { description: 'Second thing' }),
    ])
    const reply = await session.command('/resume')
    assert.equal(reply.kind, 'error')
    assert.match(reply.text, /Held, not started: work .*\(First thing\)\n.*bash `echo second` \(Second thing\)/)
    assert.match(reply.text, /\/resume confirm rerun.*\/resume confirm skip/)
    await giveItAChance(host)
    assert.deepEqual(host.work.runs(calls[0].key), NEVER_RAN)
    assert.equal((await session.state()).phase, 'paused')
    await session.command('/cancel')
  })

  it('skip gives every held call a result that says so, and runs none', async () => {
    const task = await pausedWithHeld(host, [work(), workParallel(), workParallel()])
    assert.equal((await task.session.command('/resume skip')).text, 'Resumed: skipped 3 calls.')
    const results = toolResults(await finished(task, 1))
    assert.deepEqual(
      results.map(({ text }) => text),
      Array(3).fill('Error: The user chose to skip this call. It had not started.'),
    )
    for (const { key } of task.calls) assert.deepEqual(host.work.runs(key), NEVER_RAN)
  })

  it('a skip ends with its step, even when the next step uses the same call id', async () => {
    const [skipped, later] = [
      { ...work(), id: 'call_0' },
      { ...work(), id: 'call_0' },
    ]
    const task = await pausedWithHeld(host, [skipped], [{ calls: [later] }])
    await task.session.command('/resume confirm skip')
    await finished(task, 2)
    assert.deepEqual([host.work.runs(skipped.key), host.work.runs(later.key)], [NEVER_RAN, RAN_ONCE])
  })

  it('skipping an interrupted call tells the model that it had started', async () => {
    const task = await pausedWithInterrupted(host)
    await task.session.command('/resume confirm skip')
    assert.match(toolResults(await finished(task, 1))[0].text, /user chose to skip this call\. It had started/)
    assert.deepEqual(host.work.runs(task.call.key), KILLED)
  })

  it('force kills a real command, and rerun runs it again with no model call first', async () => {
    const started = work()
    const command = bash('echo run >> runs; [ "$(wc -l < runs)" -gt 1 ] || { mkfifo never; cat never; }; echo whole')
    const task = await host.run([{ calls: [started, command] }])
    await host.work.finished(started.key)
    const runs = join(task.session.cwd, 'runs')
    await created(task.session.cwd, 'never')

    assert.match(
      await pauseNow(task.session, '/pause force'),
      /^Paused\.\n- Interrupted, outcome unknown: bash `echo run/,
    )
    await task.session.command('/resume rerun')
    assert.match(toolResults(await finished(task, 1))[1].text, /^whole/)
    assert.equal(readFileSync(runs, 'utf8'), 'run\nrun\n')
    assert.equal(task.script.requests.length, 2)
  })

  it('force keeps the result of a parallel call that finished, and of one that ends within a moment', async () => {
    const calls = [workParallel({ hold: true }), workParallel(), workParallel({ hold: true })]
    const task = await host.run([{ calls }])
    await host.work.started(calls[2].key)
    await host.work.finished(calls[1].key)
    await host.evaluate(
      (ctx, id, key) => {
        ctx.get('taskControl').pause(id, { mode: 'force' })
        setTimeout(() => ctx.emit('test/release', key))
      },
      task.session.id,
      calls[2].key,
    )
    const { calls: pending } = await task.session.until(isPaused)
    assert.deepEqual(
      pending.map(({ callId }) => callId),
      [task.script.callId(0, 0)],
    )
    await task.session.command('/resume skip')
    assert.deepEqual(
      toolResults(await finished(task, 1)).map(({ isError }) => Boolean(isError)),
      [true, false, false],
    )
  })

  it("a tool's timeout does not run during a hold, and applies again to a rerun", async () => {
    const [held, clock] = [workTimed(), workTimed({ hold: true })]
    const task = await pausedWithHeld(host, [held])
    const call = workTimed({ hold: true })
    const interrupted = { session: await host.session(), script: host.model.script([{ calls: [call] }]) }
    await Promise.all([
      callStarts(host, interrupted.script.callId(0), { pause: { mode: 'force' } }),
      interrupted.session.prompt(interrupted.script.prompt),
    ])
    await interrupted.session.until(isPaused)
    await finished(await inCall(host, { call: clock }), 1)

    await task.session.command('/resume rerun')
    assert.equal(toolResults(await finished(task, 1))[0].text, 'did the work')
    await interrupted.session.command('/resume rerun')
    assert.match(toolResults(await finished(interrupted, 1))[0].text, /timed out/)
    assert.equal(host.work.runs(call.key).started, 2)
  })

  it('a stronger pause overtakes a weaker one, and a repeat says so', async () => {
    const { session, call } = await inCall(host)
    await session.command('/pause safe stop')
    assert.match((await session.command('/pause safe wait')).text, /^A pause is already under way/)
    assert.match(await pauseNow(session, '/pause force'), /^Paused/)
    assert.match((await session.command('/pause')).text, /^The task is already paused/)
    assert.deepEqual(host.work.runs(call.key), KILLED)
    await session.command('/cancel')
  })

  it('/resume while pausing withdraws the pause', async () => {
    const task = await inCall(host)
    await task.session.command('/pause')
    assert.match((await task.session.command('/resume')).text, /withdrawn/)
    assert.match((await task.session.command('/resume')).text, /not paused/)
    host.work.release(task.call.key)
    await finished(task, 1)
  })

  it('a call that ignores its abort keeps the task pausing, and is named', async () => {
    const { session, call } = await inCall(host, {
      call: work({ hold: true, stubborn: true, description: 'Deaf one' }),
    })
    assert.match(
      (await session.command('/pause force')).text,
      /^Pausing\.\nWaiting for: .*Deaf one.*told to stop and has not/,
    )
    assert.equal((await session.command('/resume')).kind, 'error')
    host.work.release(call.key)
    assert.equal((await session.until(isPaused)).interruptedTool.name, 'work')
    await session.command('/cancel')
  })

  it('a task that waits for an answer pauses at once, and the answer takes effect on resume', async () => {
    const task = await host.run([{ calls: [askUser()] }])
    const question = await task.session.question()
    assert.match(await pauseNow(task.session, '/pause force'), /^Paused\.\nA question or approval is open/)
    await question.answer('No')
    await giveItAChance(host)
    assert.equal(task.script.requests.length, 1)
    await task.session.command('/resume')
    assert.match(toolResults(await finished(task, 1))[0].text, /"No"/)
  })

  it('with nothing running, every command says so and changes nothing', async () => {
    const session = await host.session()
    for (const line of ['/pause', '/pause force', '/resume', '/resume skip', '/cancel']) {
      const { kind, text } = await session.command(line)
      assert.equal(kind, 'success')
      assert.match(text, /^Nothing is running/)
    }
    const script = host.model.script([{ calls: [work()] }])
    await session.prompt(script.prompt)
    await finished({ session, script }, 1)
  })

  for (const [ending, step] of [
    ['finishes', {}],
    ['fails', { status: 400, body: '{"error":{"message":"bad request"}}' }],
  ]) {
    it(`a pause lapses when the task ${ending} first, and never catches the next task`, async () => {
      const answer = Promise.withResolvers()
      const { session, script } = await host.run([() => answer.promise])
      await script.requested(0)
      await session.command('/pause')
      answer.resolve({ text: 'the end', ...step })
      assert.equal(Boolean((await session.until(isIdle)).failure), ending === 'fails')

      const next = host.model.script([{ calls: [work()] }])
      await session.prompt(next.prompt)
      await finished({ session, script: next }, 1)
      await forgotten(host, session.id)
    })
  }

  it('a request that DSH retries waits for the resume', async () => {
    const failure = Promise.withResolvers()
    const task = await host.run([(_, attempt) => (attempt === 1 ? failure.promise : { text: 'second try' })])
    await task.script.requested(0)
    await task.session.command('/pause')
    failure.resolve({ status: 503 })
    await task.session.until(isPaused)
    await host.evaluate((ctx, id) => {
      const { session } = ctx.agents.get(id)
      const hasRetried = () =>
        (session.snapshotEvents?.() ?? session.events).some(({ type }) => type === 'llm/retry-started')
      return hasRetried() || new Promise((resolve) => ctx.on('session/event', () => hasRetried() && resolve()))
    }, task.session.id)
    await giveItAChance(host)
    assert.equal(task.script.requests.length, 1)
    await task.session.command('/resume')
    await task.script.requested(0, 2)
  })

  it('/cancel names the call that it killed, and warns of side effects', async () => {
    const { session, script, call } = await inCall(host, { call: work({ hold: true, description: 'Deploy it' }) })
    assert.match(
      (await session.command('/cancel')).text,
      /^Cancelled\.\n- Killed: work .*\(Deploy it\)\nCheck for side effects/,
    )
    await session.until(isIdle)
    assert.match((await session.command('/cancel')).text, /already cancelled/)
    assert.deepEqual([host.work.runs(call.key), script.requests.length], [KILLED, 1])
  })

  it('/cancel before the first chunk closes the request and ends the turn', async () => {
    const { session, script } = await host.run([{ text: 'never', stall: 'start' }])
    await script.requested(0)
    await session.command('/cancel')
    await script.closed(0)
    await session.idle()
    assert.equal((await session.events()).findLast(({ type }) => type.startsWith('turn/')).type, 'turn/end')
  })

  for (const [name, end] of [
    ['/cancel', (session) => session.command('/cancel')],
    ["DSH's Stop", (session) => session.stop()],
  ]) {
    it(`${name} ends a paused task, and its held calls never run`, async () => {
      const { session, script, calls } = await pausedWithHeld(host)
      await end(session)
      await session.idle()
      await session.until(isIdle)
      await giveItAChance(host)
      assert.deepEqual([host.work.runs(calls[0].key), script.requests.length], [NEVER_RAN, 1])
      await forgotten(host, session.id)

      const next = host.model.script([])
      await session.prompt(next.prompt)
      await finished({ session, script: next }, 0)
    })
  }

  it('a typo never runs a command, and gets the usage and the nearest word', async () => {
    const { session, call } = await pausedWithInterrupted(host)
    assert.deepEqual(await session.command('/resume confirm skpi'), {
      kind: 'error',
      text: 'Unknown word "skpi". Did you mean "skip"? Nothing changed.\nUsage: /resume [confirm] [rerun|skip] [step] [all]',
    })
    for (const line of [
      '/resume rerun skip',
      '/cancel claer',
      '/task-control resmue',
      `/resume ${'rerun '.repeat(20_000)}`,
      '/resume 💥\0',
    ]) {
      assert.equal((await session.command(line)).kind, 'error')
    }
    await giveItAChance(host)
    assert.deepEqual([host.work.runs(call.key), (await session.state()).phase], [KILLED, 'paused'])
    assert.equal((await session.command('/resume --ＳＫＩＰ　Confirm')).kind, 'success')
  })

  it('/task-control debug gives the latest events and transitions, and no prompt or argument', async () => {
    const { session, script, calls } = await pausedWithHeld(host, [work({ description: 'a secret purpose' })])
    const { kind, text } = await session.command('/task-control debug')
    assert.equal(kind, 'success')
    assert.match(text, /Command Pause[^]*Hold Draining[^]*Event Replied[^]*Gate Admit[^]*Hold Saving[^]*Hold Held/)
    for (const secret of ['a secret purpose', calls[0].key, script.prompt]) assert.ok(!text.includes(secret), secret)
    await session.command('/cancel')
  })

  it('/task-control shows the status, and does what the short commands do', async () => {
    const task = await inCall(host)
    assert.equal((await task.session.command('/task-control')).text, 'The task is running.')
    assert.match((await task.session.command('/task-control pause force')).text, /^Paus/)
    await task.session.until(isPaused)
    assert.match((await task.session.command('/task-control resume')).text, /\/task-control resume confirm rerun/)
    assert.match((await task.session.command('/task-control status')).text, /^Paused/)
    await task.session.command('/task-control resume skip')
    await finished(task, 1)
  })

  it('a plugin that loads later keeps a short name, and we get it back when that plugin leaves', async () => {
    const task = await pausedBetweenSteps(host)
    await host.evaluate((ctx) => {
      const handler = () => ({ kind: 'success', text: 'theirs' })
      globalThis.unregister = ctx.commands.register({ name: 'resume', description: 'Theirs', handler })
    })
    assert.equal((await task.session.command('/resume')).text, 'theirs')
    assert.equal((await (await host.session()).command('/resume')).text, 'theirs')
    await host.setPluginLoaded(false)
    await host.setPluginLoaded(true)
    assert.equal((await task.session.command('/resume')).text, 'theirs')
    assert.match((await task.session.command('/pause')).text, /already paused/)
    assert.equal((await task.session.command('/task-control resume')).text, 'Resumed.')
    await finished(task, 1)

    await host.evaluate(() => globalThis.unregister())
    assert.match((await task.session.command('/resume')).text, /^Nothing is running/)
  })
})
