// Whether pausing and resuming for a long time leaks anything. SOAK_MINUTES is the length, an hour by default.
//
// Every few seconds a task starts a job, a subagent and a command. It is paused twice, in each mode by turns, and
// then resumed, skipped, redirected or cancelled, while a page's poll runs. DSH keeps every session that it has opened,
// so a second host with no plugin runs the same tasks unpaused. Figures are taken at rest after a garbage collection,
// from the end of a warm-up on. Native memory is the process's own resident memory outside the JavaScript heap.
// At the end the plugin is unloaded, which shows how much of the heap it held. The row needs Linux.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { filesIn } from '../../scripts/lib/files.ts'
import { bash, created, isIdle, isPaused, now, startHost, subagent, unique, work } from '../support/index.mjs'
import { command } from './driving.mjs'
import { MB } from './figures.mjs'

const MINUTES = Number(process.env.SOAK_MINUTES ?? 60)
const TASK_EVERY_MS = 5000
const TASKS_PER_SESSION = 5
const SAMPLES = 6
/** Longer than the plugin's longest timer and a poll's wait, and than an idle connection stays open. */
const REST_MS = 7000

const MODES = ['safe wait', 'safe stop', 'force', 'freeze']
const ENDINGS = {
  rerun: (session) => command(session, '/resume rerun'),
  skip: (session) => command(session, '/resume skip'),
  redirect: (session) => session.prompt('Leave it.'),
  async cancel(session) {
    await command(session, '/cancel')
    await command(session, '/jobs kill all')
    // The messages that a cancel keeps stay on disk until the next one, and would look like a leak.
    await session.prompt('Anything new?')
  },
}
const SCENES = Object.keys(ENDINGS).flatMap((ending) => MODES.map((mode) => ({ mode, ending })))

export async function* soak({ version }) {
  await using cleanUp = new AsyncDisposableStack()
  const boot = async (plugin) => ({
    host: cleanUp.adopt(await startHost(version, { plugin }), (host) => host.close()),
    plugin,
    samples: [],
  })
  const sides = [await boot(false), await boot(true)]
  const [none, ours] = sides
  let tasks = 0

  async function runWhile(goesOn, gapMs) {
    await using page = new AsyncDisposableStack()
    page.defer(pollAsAPage(ours.host))
    for (; goesOn(); tasks++) {
      const gap = delay(gapMs)
      for (const side of sides) {
        if (tasks % TASKS_PER_SESSION === 0) side.session = await side.host.session()
        await runTask(side, SCENES[tasks % SCENES.length])
      }
      await gap
    }
  }
  async function sample() {
    await delay(REST_MS)
    for (const side of sides) side.samples.push(await measure(side.host))
  }

  await runWhile(() => tasks < SCENES.length, 0)
  await sample()
  const began = now()
  for (let part = 1; part <= SAMPLES; part++) {
    await runWhile(() => now() < began + (MINUTES * 60_000 * part) / SAMPLES, TASK_EVERY_MS)
    await sample()
  }
  await ours.host.setPluginLoaded(false)
  await delay(REST_MS)
  const held = ours.samples.at(-1).heap - (await measure(ours.host)).heap

  const series = ({ samples }, key, show) => samples.map((it) => show(it[key])).join(', ')
  const growth = ({ samples }, key) => samples.at(-1)[key] - samples[0][key]
  const line = (label, key, show = String) => ({ label, none: series(none, key, show), ours: series(ours, key, show) })
  const count = (label, key) => ({
    ...line(label, key),
    target: "no growth beyond DSH's",
    met: growth(ours, key) <= Math.max(0, growth(none, key)),
  })
  const sessions = Math.ceil(tasks / TASKS_PER_SESSION)
  yield { label: `Soak of ${MINUTES} min`, ours: `${tasks} tasks in ${sessions} sessions, ${2 * tasks} pauses` }
  yield line('… heap, MB', 'heap', inMegabytes)
  yield { label: '… heap that an unload frees, MB', ours: inMegabytes(held) }
  yield line('… native memory, MB', 'native', inMegabytes)
  yield line('… resident memory, MB', 'resident', inMegabytes)
  yield count('… timers', 'timers')
  yield count('… open files', 'openFiles')
  yield count('… files in the state folder', 'stateFiles')
}

const inMegabytes = (bytes) => (bytes / MB).toFixed(1)

/** Returns the function that stops it. */
function pollAsAPage(host) {
  const page = new AbortController()
  async function keepPolling(version) {
    while (!page.signal.aborted) {
      version = (await host.route({ lang: 'en', action: { op: 'poll', version } })).snapshot?.version ?? version
    }
  }
  const polling = keepPolling()
  // It is awaited at the end.
  polling.catch(() => {})
  return () => {
    page.abort()
    return polling
  }
}

/** A command that runs until it is released. */
function gated({ cwd }, extra) {
  const name = unique('gate')
  return {
    call: bash(`: > ${name}.up; until [ -e ${name} ]; do sleep 0.1; done; echo ended`, extra),
    started: () => created(cwd, `${name}.up`),
    release: () => writeFileSync(join(cwd, name), ''),
  }
}

async function runTask({ host, session, plugin }, { mode, ending }) {
  const [job, foreground, held] = [gated(session, { run_in_background: true }), gated(session), work({ hold: true })]
  const child = host.model.script([{ calls: [held] }])
  const script = host.model.script([
    { calls: [job.call, subagent(child, { background: true })] },
    { text: 'Now for the command', stall: 'middle', calls: [foreground.call] },
  ])
  /** `release` ends what the task is in the middle of. It comes first where this mode would wait for that. */
  async function pause(waits, release) {
    if (!plugin) return release()
    await command(session, `/pause ${mode}`)
    if (waits) release()
    await session.until(isPaused)
    release()
  }

  await session.prompt(script.prompt)
  await Promise.all([script.requested(1), host.work.started(held.key), job.started()])
  await pause(mode !== 'force', () => {
    host.work.release(held.key)
    script.release(1)
  })
  if (plugin) await ENDINGS.rerun(session)
  await foreground.started()
  await pause(mode.startsWith('safe'), foreground.release)
  if (plugin) await ENDINGS[ending](session)
  job.release()
  await (plugin ? session.until((state) => isIdle(state) && state.jobs.length === 0) : session.idle())
  // An hour of requests would fill this process.
  for (const { requests } of [script, child]) requests.length = 0
}

async function measure(host) {
  const { heap, heapResident, timers } = await host.evaluate(() => {
    const v8 = process.getBuiltinModule('node:v8')
    v8.setFlagsFromString('--expose-gc')
    process.getBuiltinModule('node:vm').runInNewContext('gc')({ type: 'major', flavor: 'last-resort' })
    const statistics = v8.getHeapStatistics()
    return {
      heap: statistics.used_heap_size,
      heapResident: statistics.total_physical_size,
      timers: process.getActiveResourcesInfo().filter((kind) => kind === 'Timeout').length,
    }
  })
  const status = readFileSync(`/proc/${host.pid}/status`, 'utf8')
  const bytes = (field) => 1024 * Number(status.match(new RegExp(`${field}:\\s+(\\d+)`))[1])
  return {
    heap,
    native: bytes('RssAnon') - heapResident,
    resident: bytes('VmRSS'),
    timers,
    openFiles: readdirSync(`/proc/${host.pid}/fd`).length,
    stateFiles: filesIn(host.stateDir).length,
  }
}
