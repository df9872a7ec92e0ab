// Every feature of the core through command, service and route, at a usual size and at ten times that.
//
// The size is in USUAL: running tasks, stored records, and the measured task's held calls, jobs and breakpoints.
// Commands and the route are timed over HTTP until answered, which for a change is when it is on disk. The service is
// timed inside the host, and does not wait for the disk. The first round is a warm-up.
import { setTimeout as delay } from 'node:timers/promises'
import { bash, work } from '../support/index.mjs'
import { writeRecords } from './boot.mjs'
import { command, untilPaused, withHost } from './driving.mjs'
import { median, round, timed } from './figures.mjs'

const USUAL = { tasks: 3, records: 20, calls: 2, jobs: 1, breakpoints: 5 }
const SCALE = 10
const ROUNDS = 7
/** Lets the write that follows a service call end before the next figure is taken. */
const SETTLE_MS = 15

export async function* interfaces({ version }) {
  const usual = await withHost(version, {}, (host) => measure(host, USUAL))
  const size = Object.fromEntries(Object.entries(USUAL).map(([name, count]) => [name, count * SCALE]))
  const large = await withHost(version, {}, (host) => measure(host, size))
  for (const [feature, ways] of Object.entries(usual)) {
    const pairs = Object.keys(ways).map((way) => [way, median(ways[way]), median(large[feature][way])])
    yield {
      label: `${feature}: usual, ${SCALE} times the size`,
      ours: pairs.map(([way, small, big]) => `${way} ${round(small)}, ${round(big)} ms`).join('; '),
      target: `${SCALE} times at most`,
      met: pairs.every(([, small, big]) => big <= small * SCALE),
    }
  }
}

async function measure(host, size) {
  writeRecords(host.stateDir, size.records)
  await host.service('list')
  const { running, held } = await startTasks(host, size)
  const samples = {}

  for (let turn = 0; turn <= ROUNDS; turn++) {
    for (const [way, send] of Object.entries(waysInto(host))) {
      async function time(feature, session, request) {
        const ms = await send(session, request)
        if (ms !== undefined && turn > 0) ((samples[feature] ??= {})[way] ??= []).push(ms)
      }
      await time('Status', held, { line: 'status', method: 'state' })
      await time('All tasks', held, { method: 'list', action: { op: 'poll' } })
      await time('Resume that needs a choice', held, { line: 'resume', method: 'resume', isRefused: true })
      await time('Jobs', held, { line: 'jobs' })
      await time('Freeze jobs', held, { line: 'jobs freeze all' })
      await time('Thaw jobs', held, { line: 'jobs thaw all' })
      await time('Budget', held, { line: `pause after ${1000 + turn * 10 + way.length} steps` })
      await time('Breakpoint', running, { line: 'pause before work never' })
      await time('Clear', running, { line: 'pause clear' })
      await time('Setting', held, { action: { op: 'settings', changes: { 'recovery.maxAttempts': 3 + turn } } })
      await time('Pause', running, { line: 'pause', method: 'pause' })
      await time('Timed pause', running, { line: 'pause for 1h' })
      await time('Resume', running, { line: 'resume', method: 'resume' })
      await time('Pause all', running, { line: 'pause all' })
      await time('Cancel', running, { line: 'cancel', method: 'cancel' })
      await running.startAgain()
    }
  }
  return samples
}

/** `running` and the other tasks wait for the model. `held` is paused, and has the calls, jobs and breakpoints. */
async function startTasks(host, size) {
  const times = (count, make) => Array.from({ length: count }, make)
  const jobs = times(size.jobs, () => bash('sleep 600', { run_in_background: true }))
  const { session: held, script } = await host.run([
    { calls: jobs },
    { stall: 'start', calls: times(size.calls, () => work()) },
  ])
  await script.requested(1)
  await command(held, '/pause')
  script.release(1)
  await untilPaused(held)
  for (let at = 0; at < size.breakpoints; at++) await command(held, `/pause before work never-${at}`)

  const sessions = []
  while (sessions.length < size.tasks - 1) sessions.push(await host.session())
  async function start(session) {
    const waiting = host.model.script([{ stall: 'start' }])
    await session.idle()
    await session.prompt(waiting.prompt)
    await waiting.requested(0)
  }
  for (const session of sessions) await start(session)
  const [running, ...others] = sessions
  async function startAgain() {
    for (const { id } of others) await host.service('resume', id)
    await start(running)
    await delay(SETTLE_MS)
  }
  return { held, running: Object.assign(running, { startAgain }) }
}

/** Each resolves with the time, or with nothing where that way does not have the feature. */
function waysInto(host) {
  async function checked(send, isRefused = false) {
    let isOk
    const ms = await timed(async () => (isOk = await send()))
    if (isOk === isRefused) throw new Error(`The wrong answer came to ${send}`)
    return ms
  }
  return {
    async command(session, { line, isRefused }) {
      if (!line) return undefined
      return checked(async () => (await session.command(`/task-control ${line}`)).kind === 'success', isRefused)
    },
    async service({ id }, { method, isRefused = false }) {
      if (!method) return undefined
      const { ms, ok = true } = await host.evaluate(timeService, method, id)
      if (ok === isRefused) throw new Error(`The wrong answer came to ${method}`)
      await delay(SETTLE_MS)
      return ms
    },
    route({ id }, { line, action = { op: 'command', sessionId: id, input: line }, isRefused }) {
      return checked(async () => (await host.route({ action })).reply?.ok ?? true, isRefused)
    },
  }
}

/** Runs in the host. */
function timeService(ctx, method, id) {
  const service = ctx.get('taskControl')
  const began = performance.now()
  const { ok } = service[method](id)
  return { ms: performance.now() - began, ok }
}
