// A pause is invisible: the model's requests are those of an unpaused run on a host without the plugin.
import assert from 'node:assert/strict'
import { after, before, it } from 'node:test'
import { eachHost, finished, giveItAChance, isPaused, startHost, work, workParallel } from '../support/index.mjs'

const LAST_STEP = 3
const MODES = ['safe wait', 'safe stop', 'force']

/** A task with reasoning, a batch of calls and parallel calls. Each stalls or holds until it is released. */
function plan(stall) {
  const calls = [
    [work({ hold: true })],
    [work({ hold: true }), work({ hold: true })],
    [workParallel({ hold: true }), workParallel({ hold: true })],
  ]
  const steps = calls.map((batch) => ({
    reasoning: 'Let me think first.',
    text: 'Working on it.',
    stall,
    calls: batch,
  }))
  return { calls, steps: [...steps, { text: 'All of it is done.', stall }] }
}

/** Every place where the task can be, in order: a request, a call, or both parallel calls. */
const PLACES = [
  { step: 0 },
  { step: 0, calls: [0] },
  { step: 1 },
  { step: 1, calls: [0] },
  { step: 1, calls: [1] },
  { step: 2 },
  { step: 2, calls: [0, 1] },
  { step: LAST_STEP },
]

/** Takes the task through every place, and calls `visit` at each with what releases it. */
async function walk(host, stall, visit = (_, release) => release()) {
  const { calls, steps } = plan(stall)
  const task = await host.run(steps)
  for (const place of PLACES) {
    const keys = place.calls?.map((index) => calls[place.step][index].key)
    await (keys ? Promise.all(keys.map((key) => host.work.started(key))) : task.script.requested(place.step))
    const release = () => (keys ? keys.forEach((key) => host.work.release(key)) : task.script.release(place.step))
    await visit({ ...task, ...place, keys }, release)
  }
  await finished(task, LAST_STEP)
  return { ...task, keys: calls.flat().map(({ key }) => key) }
}

eachHost('an invisible pause', (host) => {
  let bare, unpaused
  before(async () => {
    bare = await startHost(host.version, { plugin: false })
    const { calls, steps } = plan()
    for (const { key } of calls.flat()) bare.work.release(key)
    const { session, script } = await bare.run(steps)
    await script.requested(LAST_STEP)
    await session.idle()
    unpaused = script
  })
  after(() => bare.close())

  const transcript = (script, on) => script.transcript(on.workspace, new URL(on.url).host)

  it('a task that is never paused sends the same prompt, tools and messages as without the plugin', async () => {
    const { script } = await walk(host, 'middle')
    assert.deepEqual(transcript(script, host), transcript(unpaused, bare))
    const preamble = ({ system, tools }, on) => ({
      tools,
      system: system.replaceAll(on.workspace, '').replaceAll(/session-[\da-f-]{36}|127\.0\.0\.1:\d+/g, ''),
    })
    assert.deepEqual(preamble(script.requests[0], host), preamble(unpaused.requests[0], bare))
  })

  for (const mode of MODES) {
    for (const stall of mode === 'safe wait' ? ['middle'] : ['start', 'middle']) {
      it(`/pause ${mode} at every boundary, with answers stalled at the ${stall}`, async () => {
        const cuts = mode !== 'safe wait'
        const kills = mode === 'force'
        const walked = await walk(host, stall, async ({ session, script, step, keys }, release) => {
          const isLastAnswer = step === LAST_STEP && !cuts
          if (isLastAnswer) return release()
          await session.command(`/pause ${mode}`)
          const isStopped = keys ? kills : cuts
          if (!isStopped) release()
          await session.until(isPaused)
          if (isStopped && !keys) await script.closed(step)

          const sent = script.requests.length
          release()
          await giveItAChance(host)
          assert.equal(script.requests.length, sent)
          assert.equal((await session.command('/resume confirm rerun')).kind, 'success')
          // Until it has run again, the pause of the next place would catch this one.
          if (isStopped)
            await (keys ? Promise.all(keys.map((key) => host.work.finished(key))) : script.requested(step, 2))
        })

        const expected = transcript(unpaused, bare).flatMap((request) => (cuts ? [request, request] : [request]))
        assert.deepEqual(transcript(walked.script, host), expected)
        for (const key of walked.keys)
          assert.deepEqual(host.work.runs(key), { started: kills ? 2 : 1, finished: 1, aborted: kills ? 1 : 0 })
      })
    }
  }

  it("another plugin's stream listener sees each request once, as a request of the turn", async () => {
    await host.evaluate(async (ctx) => {
      const { isAgentLoopRequest } = await ctx.loader.import('@deepseek-ai/dsh-llm')
      globalThis.seen = []
      ctx.on('llm/stream', (request, next) => {
        if (!request.purpose) globalThis.seen.push([request.sessionId, isAgentLoopRequest(request)])
        return next()
      })
    })
    const task = await host.run([{ calls: [work()] }])
    await finished(task, 1)
    assert.deepEqual(await host.evaluate(() => globalThis.seen), [
      [task.session.id, true],
      [task.session.id, true],
    ])
  })
})
