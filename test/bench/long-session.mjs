// Pause, status, resume and cancel in a session of 100,000 events, beside a session that starts empty.
//
// The long log is copies of the events that a command leaves, so the model's requests are alike in both. The two
// sessions take turns at a task that is paused, asked for its status, resumed and cancelled. A command is timed over
// HTTP, and a service call inside the host. A command that does nothing shows DSH's own cost, and its growth is not
// counted against a command. "The same" allows the empty session's interquartile range, or 1 ms if that is more.
// DSH's own Stop is shown for comparison with a cancel.
import { work } from '../support/index.mjs'
import { command, untilPaused, withHost, withOtherPlugin } from './driving.mjs'
import { median, quantile, summary, timed } from './figures.mjs'

const EVENTS = 100_000
const SAMPLES = 9

const COMMANDS = {
  pause: '/pause safe wait',
  status: '/task-control',
  resume: '/resume confirm rerun',
  cancel: '/cancel',
}
const SERVICE_CALLS = {
  pause: ['pause', { mode: 'safe', reason: 'wait' }],
  status: ['state'],
  resume: ['resume', { confirm: true, choice: 'rerun' }],
  cancel: ['cancel'],
}

const WAYS = {
  command: (_host, session, action) => timed(() => command(session, COMMANDS[action])),
  service: (host, session, action) => host.evaluate(timeServiceCall, session.id, ...SERVICE_CALLS[action]),
}

export async function* longSession(run) {
  const ours = await withHost(run.version, {}, (host) => measure(host, WAYS))
  // Another plugin need not have a command for the status.
  const commandsOnly = (host, session, action) => action !== 'status' && WAYS.command(host, session, action)
  const other = await withOtherPlugin(run, (host) => measure(host, { command: commandsOnly }))

  const cell = (times) => times && `${summary(times.long)}; empty: ${summary(times.empty)}`
  const growth = ({ long, empty }) => median(long) - median(empty)
  yield { label: "100,000 events: DSH's cost of any command", none: cell(ours.nothing) }
  yield { label: "… DSH's own Stop, until the turn has ended", none: cell(ours.stop) }
  for (const way of Object.keys(WAYS)) {
    for (const action of Object.keys(COMMANDS)) {
      const name = `${action} by ${way}`
      const { empty } = ours[name]
      const allowed = Math.max(1, quantile(empty, 0.75) - quantile(empty, 0.25))
      const met = growth(ours[name]) - (way === 'command' ? Math.max(0, growth(ours.nothing)) : 0) <= allowed
      yield { label: `… ${name}`, ours: cell(ours[name]), other: cell(other?.[name]), target: 'the same', met }
    }
  }
}

async function measure(host, ways) {
  await host.evaluate((ctx) => {
    const handler = () => ({ kind: 'success', text: 'Nothing.' })
    ctx.get('commands').register({ name: 'nothing', description: 'Does nothing.', handler })
  })
  const sessions = { long: await host.session(), empty: await host.session() }
  await command(sessions.long, '/nothing')
  await host.evaluate(fillLog, sessions.long.id, EVENTS)

  const times = {}
  for (let turn = 0; turn < SAMPLES; turn++) {
    for (const [way, time] of Object.entries(ways)) {
      for (const [size, session] of Object.entries(sessions)) {
        const record = (name, ms) => ms !== false && (times[name] ??= { long: [], empty: [] })[size].push(ms)
        await runTask(host, session, {
          act: async (action) => record(`${action} by ${way}`, await time(host, session, action)),
          doNothing: async () => record('nothing', await timed(() => command(session, '/nothing'))),
        })
        record('stop', await timeStop(host, session))
      }
    }
  }
  return times
}

async function runTask(host, session, { act, doNothing }) {
  const call = work({ hold: true })
  const script = host.model.script([{ calls: [call] }, { stall: 'start' }])
  await session.prompt(script.prompt)
  await host.work.started(call.key)
  await doNothing()
  await act('pause')
  host.work.release(call.key)
  await untilPaused(session)
  await act('status')
  await act('resume')
  await script.requested(1)
  await act('cancel')
  await session.idle()
}

async function timeStop(host, session) {
  const script = host.model.script([{ stall: 'start' }])
  await session.prompt(script.prompt)
  await script.requested(0)
  return timed(() => session.stop().then(() => session.idle()))
}

/** Runs in the host. */
async function fillLog(ctx, sessionId, count) {
  const { session } = ctx.agents.get(sessionId)
  const events = (session.snapshotEvents?.() ?? session.events).filter(({ type }) => type.startsWith('command/'))
  if (events.length === 0) throw new Error('The command left no events to copy')
  for (let copy = 0; session.seq < count; copy++) {
    for (const { type, data } of events) session.append(type, { ...data, commandId: `${data.commandId}-${copy}` })
  }
  await ctx.get('sessions').flush(session)
}

/** Runs in the host. */
function timeServiceCall(ctx, sessionId, method, options) {
  const taskControl = ctx.get('taskControl')
  const began = performance.now()
  const reply = taskControl[method](sessionId, options)
  const ms = performance.now() - began
  if (reply.ok === false) throw new Error(`${method} was refused: ${reply.error}`)
  return ms
}
