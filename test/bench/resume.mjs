// From a resume until the held call starts.
//
// Each sample is a new task, paused during reasoning so that its call is held. The clock runs from just before the
// resume is sent until the tool's body begins in the host. Asking the model for the call again would take 1 s.
import { now, work } from '../support/index.mjs'
import { command, runInsistently, untilPaused, withHost, withOtherPlugin } from './driving.mjs'
import { atMost, summary } from './figures.mjs'

const MODEL_MS = 1000
const SAMPLES = 15
/** A plugin that asks the model takes a second for each. */
const OTHER_SAMPLES = 5
const RERUN = { confirm: true, choice: 'rerun' }

const WAYS = {
  command: (_host, session) => command(session, '/resume confirm rerun'),
  service: (host, session) => host.service('resume', session.id, RERUN),
  route: (host, { id }) => host.route({ action: { op: 'resume', target: { sessionId: id }, options: RERUN } }),
}

export async function* resume(run) {
  const ours = await withHost(run.version, {}, (host) => measure(host, Object.keys(WAYS), SAMPLES))
  const other = await withOtherPlugin(run, (host) => measure(host, ['command'], OTHER_SAMPLES))
  for (const way of Object.keys(WAYS)) {
    const label = `Resume until the held call starts, by ${way}`
    yield { label, other: other?.[way] && summary(other[way]), ...atMost(ours[way], 53) }
  }
}

async function measure(host, ways, count) {
  const samples = Object.fromEntries(ways.map((way) => [way, []]))
  for (let turn = 0; turn < count; turn++) {
    for (const way of ways) samples[way].push(await resumeOnce(host, WAYS[way]))
  }
  return samples
}

async function resumeOnce(host, send) {
  const call = work()
  const { session, script, ended } = await runInsistently(host, [call], MODEL_MS)
  await command(session, '/pause safe wait')
  script.release(0)
  await untilPaused(session)
  if (host.work.runs(call.key).started > 0) throw new Error('The call was not held')

  const sentAt = now()
  await send(host, session)
  const startedAt = await host.work.started(call.key)
  await ended()
  return startedAt - sentAt
}
