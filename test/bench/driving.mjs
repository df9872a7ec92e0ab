// Ways to drive a host that several rows share.
import { startHost } from '../support/index.mjs'
import { poll, withDeadline } from '../support/waiting.mjs'

export async function withHost(version, options, action) {
  const host = await startHost(version, options)
  try {
    return await action(host)
  } finally {
    await host.close()
  }
}

/** As `withHost`, for the plugin to compare with. Its failure must not cost the row our own figures. */
export async function withOtherPlugin({ version, against }, action) {
  if (!against) return undefined
  return withHost(version, { plugin: against }, action).catch((error) => {
    console.error(`The other plugin failed: ${error.message}`)
  })
}

/** A refusal is quick, and must not pass for a good time. */
export async function command(session, line) {
  const { kind, text } = await session.command(line)
  if (kind !== 'success') throw new Error(`${line} was refused: ${text}`)
}

export { poll }

export const untilPaused = (session) => poll(async () => (await session.state()).paused, 'the pause to land')

/**
 * Starts a task whose model, like a real one, asks for a call until it has run. A fixed script would let a plugin
 * drop a held call and look the faster for it. The first answer stalls until `script.release(0)`, and each later
 * one that asks for a call takes `delayMs`.
 */
export async function runInsistently(host, calls, delayMs = 0) {
  const done = Promise.withResolvers()
  function answer(request) {
    const call = calls.find(({ key }) => host.work.runs(key).finished === 0)
    if (!call) done.resolve(request)
    const pace = request.step === 0 ? { stall: 'middle' } : { delayMs }
    return call ? { reasoning: 'This comes next', calls: [call], ...pace } : { text: 'done' }
  }
  const { session, script } = await host.run(Array(10).fill(answer))
  await script.requested(0)

  /** Resolves with the last request. */
  async function ended() {
    const request = await withDeadline(done.promise, () => 'the task to end')
    await session.idle()
    return request
  }
  return { session, script, ended }
}

/** The longest time, in ms, for which the host's event loop stood still during `action`. */
export async function longestStall(host, action) {
  await host.evaluate(() => {
    let last = performance.now()
    const watch = (globalThis.stallWatch = { longest: 0 })
    watch.tick = () => {
      watch.longest = Math.max(watch.longest, performance.now() - last)
      last = performance.now()
    }
    watch.timer = setInterval(watch.tick, 1)
  })
  await action()
  return host.evaluate(() => {
    const watch = globalThis.stallWatch
    clearInterval(watch.timer)
    watch.tick()
    return watch.longest
  })
}
