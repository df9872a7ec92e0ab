// Situations and checks that many host tests start from.
import { readdirSync, readFileSync, watch } from 'node:fs'
import { join } from 'node:path'
import { work } from './calls.mjs'
import { withDeadline } from './waiting.mjs'

export const isPaused = (state) => state.phase === 'paused'
export const isPausing = (state) => state.phase === 'pausing'
export const isIdle = (state) => state.phase === 'idle'

export const NEVER_RAN = { started: 0, finished: 0, aborted: 0 }
export const RAN_ONCE = { started: 1, finished: 1, aborted: 0 }
export const KILLED = { started: 1, finished: 0, aborted: 1 }

/** A task that is in the middle of `call`, with `steps` still to come. */
export async function inCall(host, { call = work({ hold: true }), steps = [] } = {}) {
  const task = await host.run([{ calls: [call] }, ...steps])
  await host.work.started(call.key)
  return { ...task, call }
}

/** A task that is paused between two steps. */
export async function pausedBetweenSteps(host, steps = []) {
  const task = await inCall(host, { steps })
  await task.session.command('/pause')
  host.work.release(task.call.key)
  await task.session.until(isPaused)
  return task
}

/** A task that is paused with `calls` held. */
export async function pausedWithHeld(host, calls = [work(), work()], steps = []) {
  const task = await host.run([{ text: 'I will do it', stall: 'middle', calls }, ...steps])
  await task.script.requested(0)
  await task.session.command('/pause')
  task.script.release(0)
  await task.session.until(isPaused)
  return { ...task, calls }
}

/** A task that is paused with its call interrupted. */
export async function pausedWithInterrupted(host, options) {
  const task = await inCall(host, options)
  await task.session.command('/pause force')
  await task.session.until(isPaused)
  return task
}

/** Runs a whole other task. By its end, a task that was free to go on would have. */
export async function giveItAChance(host) {
  const { session, script } = await host.run([{ calls: [work()] }])
  await script.requested(1)
  await session.until(isIdle)
}

/** Waits for the task's end, which its last request announces. */
export async function finished({ session, script }, lastStep) {
  const request = await script.requested(lastStep)
  await session.until(isIdle)
  return request
}

/** Sends a message as another plugin would. `how` is 'followup', 'steer' or 'inject'. */
export function sendAsPlugin(host, sessionId, text, { how = 'followup', source } = {}) {
  return host.evaluate(
    (ctx, id, body, method, given) => {
      const agent = ctx.agents.get(id)
      const own = agent.session.header.version < 4 ? { kind: 'plugin', plugin: 'other' } : { kind: 'plugin:other' }
      agent[method]({
        id: crypto.randomUUID(),
        role: 'user',
        content: [{ type: 'text', text: body }],
        source: given ?? own,
      })
    },
    sessionId,
    text,
    how,
    source ?? null,
  )
}

export const toolResults = (request) => request.messages.filter((message) => message.callId)

/** Which of `texts` the request holds, in its order and as often as it does. */
export const mentions = (request, texts) =>
  request.messages.filter(({ role }) => role === 'user').flatMap((it) => texts.filter((text) => it.text.includes(text)))

export const recordPath = (host, sessionId) => join(host.stateDir, 'tasks', `s-${sessionId}.json`)

export const readRecord = (host, sessionId) => JSON.parse(readFileSync(recordPath(host, sessionId), 'utf8'))

/** Resolves once the state folder has no file of these sessions. */
export async function forgotten(host, ...sessionIds) {
  const left = () =>
    readdirSync(host.stateDir, { recursive: true }).filter((name) => sessionIds.some((id) => name.includes(id)))
  const { promise, resolve } = Promise.withResolvers()
  const check = () => left().length === 0 && resolve()
  const watchers = [host.stateDir, join(host.stateDir, 'tasks')].map((folder) => watch(folder, check))
  check()
  await withDeadline(promise, () => `these files to go: ${left()}`).finally(() => watchers.forEach((it) => it.close()))
}

/** The states of a task's subagents, parents first. */
export async function subagentsOf(host, sessionId) {
  const family = new Set([sessionId])
  const states = await host.service('list')
  return states.filter((state) => family.has(state.parentId) && family.add(state.sessionId))
}

/** The ways in which the plugin can stop, each with the start that follows. */
export const STOPS = {
  'kill -9': (host) => host.restart({ signal: 'SIGKILL' }),
  SIGTERM: (host) => host.restart({ signal: 'SIGTERM' }),
  async 'an unload'(host) {
    await host.setPluginLoaded(false)
    await host.setPluginLoaded(true)
  },
}

/** Makes DSH's own work before the session's next step take until `end`, as a compaction does. */
export async function stallBeforeStep(host, sessionId) {
  await host.evaluate((ctx, id) => {
    const stall = (globalThis.stall = { started: Promise.withResolvers(), ended: Promise.withResolvers() })
    const stop = ctx.on('agent/pre-step', async ({ agent }, next) => {
      if (agent.id !== id) return next()
      stop()
      stall.started.resolve()
      await stall.ended.promise
      return next()
    })
  }, sessionId)
  return {
    started: () => host.evaluate(() => globalThis.stall.started.promise),
    end: () => host.evaluate(() => globalThis.stall.ended.resolve()),
  }
}
