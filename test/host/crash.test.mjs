// Stops the host at each point of pausing, resuming and cancelling, and checks what comes back.
//
// A round brings one task to every point, and stops the host while their commands are under way. Each stop falls
// at another moment of those commands. CRASH_ROUNDS=35 is the long mode: 35 stops of each kind on each host.
import assert from 'node:assert/strict'
import { it } from 'node:test'
import {
  eachHost,
  finished,
  inCall,
  isIdle,
  isPaused,
  mentions,
  pausedBetweenSteps,
  pausedWithHeld,
  pausedWithInterrupted,
  sendAsPlugin,
  STOPS,
  work,
} from '../support/index.mjs'

const ROUNDS = Number(process.env.CRASH_ROUNDS ?? 1)
/** A round takes longer with every session that the home holds, so the long mode uses fresh ones. */
const ROUNDS_PER_HOME = 5
const QUEUED = ['first waiting message', 'second waiting message']

async function reasoning(host) {
  const task = await host.run([{ text: 'Thinking it over', stall: 'middle', calls: [work()] }])
  await task.script.requested(0)
  return task
}

/** Where the task is, and the command that is under way when the host stops. */
const POINTS = [
  [reasoning, '/pause safe wait'],
  [reasoning, '/pause safe stop'],
  [inCall, '/pause safe wait'],
  [inCall, '/pause force'],
  [inCall, '/cancel'],
  [pausedBetweenSteps, '/task-control'],
  [pausedBetweenSteps, '/resume'],
  [pausedBetweenSteps, '/cancel'],
  [pausedWithHeld, '/resume rerun'],
  [pausedWithHeld, '/resume skip'],
  [pausedWithHeld, '/cancel'],
  [pausedWithInterrupted, '/resume rerun'],
  [pausedWithInterrupted, '/resume skip'],
]

async function prepare(host, [arrange, line]) {
  const task = await arrange(host)
  for (const text of QUEUED) await sendAsPlugin(host, task.session.id, text)
  const wasPaused = isPaused(await task.session.state())
  if (wasPaused) await task.session.until((state) => state.pause.safeToClose)
  return {
    ...task,
    line,
    wasPaused,
    acknowledged: false,
    keys: (task.calls ?? [task.call]).flatMap((call) => call?.key ?? []),
  }
}

async function check(host, task) {
  const { session, script, line, wasPaused, acknowledged, keys } = task
  const where = `${line}, ${acknowledged ? 'acknowledged' : 'not acknowledged'}`
  const isPause = line.startsWith('/pause')
  await session.events()
  const state = await session.state()
  if (line === '/task-control' || (isPause && acknowledged)) assert.ok(state.paused, `the pause was lost: ${where}`)
  if (line === '/cancel' && acknowledged) assert.ok(!state.paused, `the cancel was lost: ${where}`)

  const pending = state.calls.map((call) => ({ ...call, runs: host.work.runs(JSON.parse(call.detail).key) }))
  for (const { interrupted, runs } of pending)
    assert.ok(interrupted || runs.started === 0, `a started call is said to be held: ${where}`)

  script.release(0)
  keys.forEach((key) => host.work.release(key))
  if (state.paused) await session.command('/resume rerun')
  const last = host.model.script([])
  await session.prompt(last.prompt)
  const request = await finished({ session, script: last }, 0)

  // Without a pause, DSH itself drops the queue at a shutdown.
  const isPromised = wasPaused || (isPause && acknowledged)
  const arrived = mentions(request, QUEUED)
  assert.deepEqual(arrived, isPromised ? QUEUED : QUEUED.filter((text) => arrived.includes(text)), where)
  for (const key of keys) assert.ok(host.work.runs(key).finished <= 1, `a finished call ran again: ${where}`)
  if (wasPaused && line !== '/resume rerun' && task.calls)
    assert.ok(
      keys.every((key) => host.work.runs(key).started === 0),
      where,
    )
  if (task.call && wasPaused && host.work.runs(task.call.key).aborted === 0) {
    assert.equal(
      request.messages.find(({ callId }) => callId).text,
      'did the work',
      `a finished result was lost: ${where}`,
    )
  }
}

/** Returns how many commands were acknowledged before the stop. */
async function playRound(host, round, stopAndStart) {
  const tasks = await Promise.all(POINTS.map((point) => prepare(host, point)))
  // The stop comes with the answer of this many commands, and the order of the commands turns with the round.
  const patience = (5 + round * 3) % tasks.length
  const order = tasks.map((_, index) => tasks[(index * 5 + round) % tasks.length])
  const enough = Promise.withResolvers()
  let answers = 0
  const commands = order.map(async (task) => {
    const reply = await task.session.command(task.line).catch(() => undefined)
    task.acknowledged = reply?.kind === 'success'
    if (answers++ === patience) enough.resolve()
  })
  await enough.promise
  await stopAndStart(host)
  await Promise.all(commands)
  await Promise.all(tasks.map((task) => check(host, task)))
  await Promise.all(tasks.map(({ session }) => session.until(isIdle)))
  return tasks.filter((task) => task.acknowledged).length
}

for (let first = 0; first < ROUNDS; first += ROUNDS_PER_HOME) {
  const stops = Math.min(ROUNDS_PER_HOME, ROUNDS - first)
  eachHost('a host that stops', (host) => {
    for (const [stop, stopAndStart] of Object.entries(STOPS)) {
      it(`${stop} loses nothing that was acknowledged, and repeats nothing that finished`, async (t) => {
        let acknowledged = 0
        for (let at = 0; at < stops; at++) acknowledged += await playRound(host, first + at, stopAndStart)
        t.diagnostic(`${stops} stops, ${stops * POINTS.length} tasks, ${acknowledged} commands acknowledged`)
      })
    }
  })
}
