// `/pause all` until it is answered, which is when every pause is on disk, and the host's stall in `/resume all`.
//
// Every task is waiting for the model. After the answer, the records are counted. The model then replies, the pauses
// land with a call held, and `/resume all` sends each task on to its next request, for the next round. The stall is
// the longest gap of a 1 ms timer in the host until all have got there, so it includes DSH's own work on them.
import { existsSync } from 'node:fs'
import { recordPath, work } from '../support/index.mjs'
import { command, longestStall, untilPaused, withHost } from './driving.mjs'
import { atMost, median, round, summary, timed } from './figures.mjs'

const [FEW, MANY] = [20, 200]
const ROUNDS = 3

export async function* pauseAll({ version }) {
  const [few, many] = await withHost(version, {}, async (host) => [await measure(host, FEW), await measure(host, MANY)])
  yield { label: `Pause all until on disk, ${FEW} tasks`, ours: summary(few.times) }
  yield { label: `Pause all until on disk, ${MANY} tasks`, ...atMost(many.times, 250) }
  const growth = median(many.times) / median(few.times)
  yield { label: '… growth', ours: `${round(growth)} times`, target: `${MANY / FEW} times`, met: growth <= MANY / FEW }
  yield { label: `Longest stall during Resume all, ${MANY} tasks`, ours: summary(many.stalls) }
}

async function measure(host, count) {
  const script = host.model.script(Array.from({ length: ROUNDS + 1 }, () => ({ stall: 'start', calls: [work()] })))
  const sessions = []
  while (sessions.length < count) {
    sessions.push(await host.session())
    await sessions.at(-1).prompt(script.prompt)
  }
  // One by one, since each wait has a deadline.
  async function allRequested(step) {
    for (let times = 1; times <= count; times++) await script.requested(step, times)
  }
  await allRequested(0)

  const [times, stalls] = [[], []]
  for (let step = 0; step < ROUNDS; step++) {
    times.push(await timed(() => command(sessions[0], '/pause all')))
    if (!sessions.every(({ id }) => existsSync(recordPath(host, id)))) throw new Error('A pause was not on disk')
    script.release(step)
    for (const session of sessions) await untilPaused(session)
    stalls.push(await longestStall(host, () => command(sessions[0], '/resume all').then(() => allRequested(step + 1))))
  }
  await command(sessions[0], '/cancel all')
  for (const session of sessions) await session.idle()
  return { times, stalls }
}
