// A pause survives a crash, a shutdown and an unload.
import assert from 'node:assert/strict'
import { mkdirSync, rmdirSync } from 'node:fs'
import { it } from 'node:test'
import {
  eachHost,
  finished,
  forgotten,
  giveItAChance,
  inCall,
  isIdle,
  isPaused,
  mentions,
  NEVER_RAN,
  pausedBetweenSteps,
  pausedWithHeld,
  pausedWithInterrupted,
  pauseNow,
  RAN_ONCE,
  recordPath,
  saved,
  sendAsPlugin,
  stallBeforeStep,
  STOPS,
  subagent,
  work,
  workParallel,
} from '../support/index.mjs'

const notes = (request) =>
  request.messages.filter(({ text }) => text?.startsWith('[task-control]')).map(({ text }) => text)

eachHost('restarts', (host) => {
  for (const [stop, stopAndStart] of Object.entries(STOPS)) {
    it(`after ${stop}, every paused task is as it was, and resumes by route, command or service`, async () => {
      const held = await pausedWithHeld(host)
      const interrupted = await pausedWithInterrupted(host)
      const between = await pausedBetweenSteps(host)
      const cancelled = await pausedWithHeld(host)
      const redirected = await pausedWithHeld(host)

      const slow = workParallel({ hold: true })
      const quick = workParallel()
      const parallel = await host.run([{ calls: [slow, quick] }])
      await host.work.finished(quick.key)
      await pauseNow(parallel.session, '/pause force')

      const childCall = work({ hold: true })
      const child = host.model.script([{ calls: [childCall] }])
      // The note quotes the start of the subagent's prompt, where the scripted model must not find its marker.
      const delegation = subagent({ prompt: `${'Help out. '.repeat(10)}${child.prompt}` }, { background: true })
      const parent = await host.run([{ calls: [delegation] }])
      await Promise.all([host.work.started(childCall.key), parent.script.requested(1)])
      await parent.session.idle()
      await pauseNow(parent.session, '/pause force')

      // One message is taken for the held step, and the others wait behind it.
      const waiting = await inCall(host)
      const texts = ['taken note', 'steered note', 'first queued', 'second queued']
      await sendAsPlugin(host, waiting.session.id, texts[0], { how: 'inject' })
      await waiting.session.prompt(texts[2])
      await waiting.session.command('/pause')
      host.work.release(waiting.call.key)
      await waiting.session.until(isPaused)
      await sendAsPlugin(host, waiting.session.id, texts[1], { how: 'steer' })
      await sendAsPlugin(host, waiting.session.id, texts[3])
      await waiting.session.until((state) => state.waitingMessages === 4 && state.pause.safeToClose)

      const pausing = await inCall(host)
      await pausing.session.command('/pause')

      const all = [held, interrupted, between, cancelled, redirected, parallel, parent, waiting, pausing]
      const sent = () => all.map(({ script }) => script.requests.length)
      const before = sent()
      await stopAndStart(host)
      await giveItAChance(host)
      assert.deepEqual(sent(), before)
      for (const { session } of all) assert.equal((await session.state()).paused, true)
      assert.equal((await held.session.state()).deferredTools.length, 2)
      assert.equal((await pausing.session.state()).interruptedTool.callId, pausing.script.callId(0))
      assert.equal((await waiting.session.state()).waitingMessages, 4)

      assert.equal((await host.service('resume', held.session.id)).needConfirmation, true)
      assert.equal((await host.service('resume', held.session.id, { choice: 'skip' })).ok, true)
      assert.match(notes(await finished(held, 1)).join(), /(never started\. The user chose to skip it[^]*){2}/)

      await host.route({
        action: { op: 'resume', target: { sessionId: interrupted.session.id }, options: { choice: 'rerun' } },
      })
      assert.match(notes(await finished(interrupted, 1)).join(), /outcome is unknown\. The user chose to run it again/)

      assert.equal((await between.session.command('/resume')).text, 'Resumed.')
      const request = await finished(between, 1)
      assert.equal(notes(request).length, 1)
      assert.deepEqual(
        [request.messages.find(({ callId }) => callId).text, host.work.runs(between.call.key)],
        ['did the work', RAN_ONCE],
      )

      await parallel.session.command('/resume skip')
      await finished(parallel, 1)
      assert.match(JSON.stringify(parallel.script.requests.at(-1).messages), /did the work/)

      await parent.session.command('/resume rerun')
      assert.match(notes(await finished(parent, 2)).join(), /Subagent .* was stopped[^]*outcome is unknown/)

      await waiting.session.command('/resume')
      await waiting.session.until(isIdle)
      assert.deepEqual(mentions(waiting.script.requests[1], texts), texts.slice(0, 2))
      assert.deepEqual(mentions(waiting.script.requests.at(-1), texts), texts)

      const instead = host.model.script([])
      await redirected.session.prompt(instead.prompt)
      assert.match(
        notes(await finished({ session: redirected.session, script: instead }, 0)).join(),
        /new message[^]*never started/,
      )

      for (const { session } of [cancelled, pausing]) assert.equal((await host.service('cancel', session.id)).ok, true)
      await giveItAChance(host)
      for (const { key } of [...held.calls, ...cancelled.calls, ...redirected.calls])
        assert.deepEqual(host.work.runs(key), NEVER_RAN)
      await forgotten(host, ...all.map(({ session }) => session.id))
      assert.equal(child.requests.length, 1)
    })
  }

  it('nothing wakes a task that came back paused, and a second restart loses nothing', async () => {
    const task = await pausedBetweenSteps(host)
    await sendAsPlugin(host, task.session.id, 'before the restart')
    await host.restart()
    await task.session.events()
    await sendAsPlugin(host, task.session.id, 'after the restart')
    await giveItAChance(host)
    assert.equal(task.script.requests.length, 1)

    await host.restart()
    await task.session.command('/resume all')
    await task.session.until(isIdle)
    const texts = ['before the restart', 'after the restart']
    assert.deepEqual(mentions(task.script.requests.at(-1), texts), texts)
  })

  it('ten unloads and reloads leave one route, one of each command, and the pause', async () => {
    const task = await pausedWithHeld(host)
    for (let round = 0; round < 10; round++) {
      await host.setPluginLoaded(false)
      const names = () =>
        host.evaluate((ctx, id) => ctx.commands.list(ctx.agents.get(id)).map(({ name }) => name), task.session.id)
      const ours = async () => (await names()).filter((name) => /^(pause|resume|cancel|task-control)$/.test(name))
      assert.deepEqual(await ours(), [])
      assert.notEqual((await host.rawRequest('/api/task-control', { body: '{}' })).status, 400)
      await host.setPluginLoaded(true)
      assert.deepEqual(await ours(), ['cancel', 'pause', 'resume', 'task-control'])
    }
    const { snapshot } = await host.route({ action: { op: 'poll' } })
    assert.deepEqual(
      snapshot.tasks.map(({ phase, calls }) => [phase, calls.length]),
      [['paused', 2]],
    )
    await task.session.command('/resume rerun')
    assert.equal(notes(await finished(task, 1)).length, 1)
    assert.doesNotMatch(host.log(), /task-control:/)
  })

  it('a plugin that is loaded in the middle of a step holds the rest of it, and knows the prompt', async () => {
    const [running, later] = [work({ hold: true }), work()]
    const { session, script } = await host.run([{ calls: [running, later] }, { status: 401 }])
    await host.work.started(running.key)
    await STOPS['an unload'](host)
    assert.match((await session.command('/pause')).text, /Waiting for: work/)
    host.work.release(running.key)
    assert.deepEqual(
      (await session.until(isPaused)).deferredTools.map(({ callId }) => callId),
      [script.callId(0, 1)],
    )
    assert.deepEqual(host.work.runs(later.key), NEVER_RAN)
    await session.command('/resume rerun')
    await session.until((state) => state.pause?.cause === 'badKey')
    await session.command('/cancel')
  })

  it('a message that is taken while the plugin is off arrives once', async () => {
    const { session, script, call } = await inCall(host)
    await sendAsPlugin(host, session.id, 'a steered note', { how: 'steer' })
    await host.setPluginLoaded(false)
    const compaction = await stallBeforeStep(host, session.id)
    host.work.release(call.key)
    await compaction.started()
    await host.setPluginLoaded(true)
    await compaction.end()
    await finished({ session, script }, 1)
    assert.deepEqual(mentions(script.requests.at(-1), ['a steered note']), ['a steered note'])
  })

  it('a crash loses no prompt that was taken but not yet logged, and asks about a subagent that was running', async () => {
    const childCall = work({ hold: true })
    const parent = await host.run([
      { calls: [subagent(host.model.script([{ calls: [childCall] }]), { background: true })] },
    ])
    await host.work.started(childCall.key)
    const [session, script] = [await host.session(), host.model.script([])]
    const { started } = await stallBeforeStep(host, session.id)
    await session.prompt(script.prompt)
    await started()
    for (const { id } of [session, parent.session]) await saved(host, id)
    await host.restart({ signal: 'SIGKILL' })

    await session.command('/resume')
    assert.deepEqual(mentions(await finished({ session, script }, 0), [script.prompt]), [script.prompt])
    assert.match((await parent.session.command('/resume')).text, /Interrupted, outcome unknown: subagent/)
    await parent.session.command('/cancel')
  })

  it('a resume that could not be saved says so, and a crash then repeats no call', async () => {
    const task = await pausedWithHeld(host, [work()], [{ text: 'Never finished', stall: 'middle' }])
    const draft = recordPath(host, task.session.id).replace(/json$/, 'draft')
    mkdirSync(draft)
    assert.match((await task.session.command('/resume rerun')).text, /could not be saved/)
    await task.script.requested(1)
    await host.stop('SIGKILL')
    rmdirSync(draft)
    await host.restart()
    await task.session.events()
    assert.deepEqual((await task.session.state()).calls, [])
    await task.session.command('/cancel')
  })

  it('a record is dropped when its session went on while the plugin was off', async () => {
    const { session } = await pausedWithHeld(host)
    await host.setPluginLoaded(false)
    const next = host.model.script([])
    await session.prompt(next.prompt)
    await next.requested(0)
    await session.idle()
    await host.setPluginLoaded(true)
    assert.equal((await session.state()).phase, 'idle')
  })
})
