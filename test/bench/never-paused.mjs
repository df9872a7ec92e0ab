// What the plugin costs a 200-step task that is never paused, plain and with a budget and 20 breakpoints.
//
// The model and the tool answer at once, which is the worst case. Three hosts run side by side and take turns step
// by step in a random order, so that all meet the same noise. A task's time is the sum over its steps, from the
// model's answer until the next request reaches it. One process can be faster than another by more than the plugin
// costs, so the hosts swap roles (row off, plain, with limits) after each round, in whole cycles, for as long as
// TIME_MS allows. The verdict is on whole tasks, with their garbage collections and slow writes. The median over pairs
// of steps leaves those out, and is far more precise.
// With a model that takes 100 ms to answer, that wait counts too, and the mostly idle hosts run side by side.
// Writes are the files replaced or removed in the state folder, from the prompt to the end, less the set-up's own.
import { mkdirSync, watch } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { now, startHost, work } from '../support/index.mjs'
import { command } from './driving.mjs'
import { difference, mean, median, summary } from './figures.mjs'

const STEPS = 200
const WARM_UP_STEPS = 60
const ROLES = 3
const LEAST_CYCLES = 4
const TIME_MS = 160_000
/** The write for a turn's end follows the idle, and may not come at all, so there is no event to wait for. */
const LAST_WRITE_MS = 200

/** What follows `/pause` to set a budget and breakpoints that never fire. */
export const LIMITS = ['after 100000 steps', ...Array.from({ length: 20 }, (_, at) => `before work never-${at}`)]

export const neverPaused = (options) => measure(options, 0)
export const neverPausedSlowModel = (options) => measure(options, 100)

async function* measure({ version, against }, answerMs) {
  const variant = (plugin, limits = []) => ({ plugin, limits, runs: [] })
  const [none, plain, limited, other] = [variant(false), variant(true), variant(true, LIMITS), variant(against)]
  const variants = [none, plain, limited, ...(against ? [other] : [])]
  await using cleanUp = new AsyncDisposableStack()
  const boot = async ({ plugin }) =>
    cleanUp.adopt(await startHost(version, { plugin: plugin || true }), (it) => it.close())
  const hosts = await Promise.all(variants.map(boot))
  const hostIn = (round) => (it) => hosts[it === other ? ROLES : (variants.indexOf(it) + round) % ROLES]

  for (let round = 0; round < ROLES; round++) await measureRound(variants, hostIn(round), WARM_UP_STEPS, 0)
  for (const it of variants) it.runs = []
  const began = now()
  const hasTimeAfter = (cycles) => ((now() - began) / cycles) * (cycles + 1) < TIME_MS
  for (let cycles = 0; cycles < LEAST_CYCLES || hasTimeAfter(cycles); cycles++) {
    for (let round = 0; round < ROLES; round++) await measureRound(variants, hostIn(round), STEPS, answerMs)
  }

  yield* linesOf(
    `200 steps, never paused, ${answerMs} ms an answer`,
    none,
    plain,
    against && !other.error ? other : undefined,
  )
  yield* linesOf('The same with a budget and 20 breakpoints', none, limited)
  if (other.error) console.error(`The other plugin failed: ${other.error.message}`)
}

function* linesOf(label, none, ours, other) {
  if (none.error ?? ours.error) throw none.error ?? ours.error
  const sum = (steps) => mean(steps) * steps.length
  const times = ({ runs }) => summary(runs.map(({ steps }) => sum(steps)))
  const overNone = ({ runs }, compare) => balanced(runs.map(({ steps }, at) => compare(steps, none.runs[at].steps)))
  const share = (steps, base) => (sum(steps) / sum(base) - 1) * 100
  const extra = (variant) => difference(overNone(variant, share), '%', 1)
  const mostWrites = ({ runs }) => Math.max(...runs.map(({ writes }) => writes))

  yield { label, none: times(none), ours: times(ours), other: other && times(other) }
  const { text, met } = extra(ours)
  yield { label: '… time, over no plugin', ours: text, other: other && extra(other).text, target: '1%', met }
  const onAverage = (steps, base) => (mean(steps) - mean(base)) * 1000
  yield { label: '… that is, for each step', ours: difference(overNone(ours, onAverage), 'µs', Infinity).text }
  const typically = (steps, base) => median(steps.map((ms, at) => ms - base[at])) * 1000
  yield { label: '… and for the median step', ours: difference(overNone(ours, typically), 'µs', Infinity).text }
  const writes = mostWrites(ours)
  const target = "2: its turn's start and end"
  yield { label: '… writes, at most', ours: writes, other: other && mostWrites(other), target, met: writes <= 2 }
}

/** A variant that fails drops out, and the others still give their lines. */
async function inTurn(variants, action) {
  const waiting = variants.filter(({ error }) => !error)
  while (waiting.length > 0) {
    const [variant] = waiting.splice(Math.floor(Math.random() * waiting.length), 1)
    await action(variant).catch((error) => (variant.error = error))
  }
}

const inParallel = (variants, action) => Promise.all(variants.map((variant) => inTurn([variant], action)))

/** Runs each variant's task once, on the host that is given for it. */
async function measureRound(variants, hostOf, steps, answerMs) {
  using cleanUp = new DisposableStack()
  const tasks = new Map()
  await inParallel(variants, async (variant) => {
    if (typeof variant.plugin === 'boolean') await hostOf(variant).setPluginLoaded(variant.plugin)
    tasks.set(variant, await startTask(hostOf(variant), variant.limits, steps, cleanUp))
  })
  async function runAlone(variant) {
    await delay((variants.indexOf(variant) * answerMs) / variants.length)
    for (let step = 0; step < steps; step++) await tasks.get(variant).takeStep(step, answerMs)
  }
  if (answerMs > 0) await inParallel(variants, runAlone)
  else for (let step = 0; step < steps; step++) await inTurn(variants, (it) => tasks.get(it).takeStep(step, 0))
  await inParallel(variants, async (variant) => variant.runs.push(await tasks.get(variant).finish()))
}

/**
 * Each round's difference, less what is due to the pair of hosts that it compared. Over whole cycles that cancels,
 * so it is no noise. The mean stays, and the spread is widened for the freedom that estimating the pairs took.
 */
function balanced(differences) {
  const ofPair = (round) => mean(differences.filter((_, other) => other % ROLES === round % ROLES))
  const widening = Math.sqrt((differences.length - 1) / (differences.length - ROLES))
  return differences.map((value, round) => mean(differences) + (value - ofPair(round)) * widening)
}

async function startTask(host, limits, count, cleanUp) {
  const steps = Array.from({ length: count }, () => ({
    stall: 'start',
    text: 'Now for the next part',
    calls: [work()],
  }))
  const writes = cleanUp.use(watchWrites(host.stateDir))
  const { session, script } = await host.run([...steps, { stall: 'start' }])
  await script.requested(0)
  const writesBeforeSetUp = writes.count
  for (const limit of limits) await command(session, `/pause ${limit}`)
  writes.count = writesBeforeSetUp

  const times = []
  return {
    async takeStep(step, answerMs) {
      const began = now()
      if (answerMs > 0) await delay(answerMs)
      script.release(step)
      times.push((await script.requested(step + 1)).receivedAt - began)
      // Thousands of kept requests would make this process's own garbage collections part of the times.
      script.requests.length = 0
    },
    async finish() {
      script.release(count)
      await session.idle()
      await delay(LAST_WRITE_MS)
      return { steps: times, writes: writes.count }
    },
  }
}

function watchWrites(stateDir) {
  const folders = [stateDir, join(stateDir, 'tasks')]
  mkdirSync(folders[1], { recursive: true })
  const writes = { count: 0, [Symbol.dispose]: () => watchers.forEach((watcher) => watcher.close()) }
  const onChange = (_, name) => (writes.count += /\.(draft|lock|tmp)$/.test(name) ? 0 : 1)
  const watchers = folders.map((folder) => watch(folder, onChange))
  return writes
}
