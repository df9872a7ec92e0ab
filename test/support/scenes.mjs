// Situations and checks that many host tests start from.
import { readdirSync, readFileSync, watch } from 'node:fs'
import { join } from 'node:path'
import { bash, work } from './calls.mjs'
import { now, poll, withDeadline } from './waiting.mjs'

export const isPaused = (state) => state.phase === 'paused'
export const isPausing = (state) => state.phase === 'pausing'
export const isIdle = (state) => state.phase === 'idle'

export const NEVER_RAN = { started: 0, finished: 0, aborted: 0 }
export const RAN_ONCE = { started: 1, finished: 1, aborted: 0 }
export const KILLED = { started: 1, finished: 0, aborted: 1 }

/** A little under the time for which a command's reply waits for what it has stopped. */
const REPLY_PATIENCE_MS = 1400

/**
 * Gives a pause command that stops something, and resolves with its reply. On a loaded machine the reply can give up
 * waiting before the pause has landed. Only then does this wait in its place, and resolve with the status.
 */
export async function pauseNow(session, line) {
  const askedAt = now()
  const { text } = await session.command(line)
  if (now() - askedAt < REPLY_PATIENCE_MS || !text.startsWith('Pausing')) return text
  await session.until(isPaused)
  return (await session.command('/task-control')).text
}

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

/** A task that is paused at a breakpoint, before a command that makes the file `ran`. */
export async function pausedAtBreakpoint(host) {
  const session = await host.session()
  await session.command('/pause before bash touch')
  const script = host.model.script([{ calls: [bash('touch ran')] }])
  await session.prompt(script.prompt)
  await session.until(isPaused)
  return { session, script }
}

/** Sets a timer on another task, and waits until that has gone on. Timers that were due before it have fired. */
export async function outlastTimers(host, duration) {
  const witness = await pausedBetweenSteps(host)
  await witness.session.command(`/pause for ${duration}`)
  await finished(witness, 1)
}

/** Sends a person's message, and resolves with the script that answers it. */
export async function sendMessage(host, session) {
  const script = host.model.script([])
  await session.prompt(script.prompt)
  return script
}

/**
 * Runs a whole other task, before a check that something has not happened. It guarantees nothing, so what must have
 * happened needs a wait of its own.
 */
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

/**
 * Resolves once that call of the model's has passed the plugin's gates, and with `pause`, asks for such a pause in the
 * same moment. Call it before the model answers.
 */
export function callStarts(host, callId, { pause } = {}) {
  const started = host.evaluate(
    (ctx, id, options) =>
      new Promise((resolve) => {
        const stop = ctx.on('tools/execute', (exec, next) => {
          if (exec.callId !== id) return next()
          stop()
          setImmediate(() => resolve(options && ctx.get('taskControl').pause(exec.agent.id, options)))
          return next()
        })
      }),
    callId,
    pause,
  )
  return withDeadline(started, () => `the call ${callId} to start`)
}

/** Resolves once DSH has taken in some of the job's output. A host that shows output only copies it now and then. */
export function jobHasPrinted(host, sessionId, jobId) {
  const hasPrinted = (ctx, owner, id) => !ctx.jobs.readAt || ctx.jobs.readAt(id, 0, owner).chunks.length > 0
  return poll(() => host.evaluate(hasPrinted, sessionId, jobId), `output of ${jobId}`, 50)
}

/** Polls as a page does, from `snapshot` on, until a snapshot is as wanted. */
export function snapshotWhere(host, isWanted, snapshot) {
  async function next() {
    snapshot = (await host.route({ action: { op: 'poll', version: snapshot?.version } })).snapshot ?? snapshot
    return isWanted(snapshot) && snapshot
  }
  return poll(next, `a snapshot where ${isWanted}`)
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

/** Resolves once the task's record on disk is up to date, since the route answers only then. */
export const saved = (host, sessionId) => host.route({ action: { op: 'command', sessionId, input: 'status' } })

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
