// Board edits, from the request until its answer, which comes once the edit is on disk.
//
// Each board is imported, with a note of 200 characters on every card. The route is timed over HTTP as a page uses it,
// asking only for what changed. A tool is timed inside the host. 300 edits include one that writes the file afresh.
// A cold open is the first read after the plugin is loaded again, with the file in the system's cache.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { changeSettings } from '../support/index.mjs'
import { withHost } from './driving.mjs'
import { atMost, round, summary, timed } from './figures.mjs'

const EDITS = 300
const READS = 7
const SEARCHES = 30
const TARGET_MS = 20

export async function* board({ version }) {
  yield* await withHost(version, {}, async (host) => {
    await changeSettings(host, { board: { enabled: true } })
    return [...(await measure(host, 500)), ...(await measure(host, 5000))]
  })
}

function oldBoard(size) {
  const columns = ['To do', 'Doing', 'Done'].map((title, at) => ({ id: `c${at + 1}`, title }))
  const card = (_, at) => ({ id: `k${at + 1}`, columnId: 'c1', title: `Card number ${at}`, note: 'word '.repeat(40) })
  return JSON.stringify({ columns, cards: Array.from({ length: size }, card) })
}

async function measure(host, size) {
  const session = await host.session()
  writeFileSync(join(session.cwd, 'kanban-board-default.json'), oldBoard(size))
  let since
  async function send(action, filter = {}) {
    const lens = { today: '2027-01-05', filter }
    const { reply, view } = await host.route({ plan: { board: { sessionId: session.id, since, lens, action } } })
    if (!reply.ok) throw new Error(reply.error)
    since = view.revision
  }
  const tool = (name, input) => host.evaluate(timeTool, session.id, name, input)
  await send({ op: 'get' })

  const byRoute = await sample(EDITS, (at) =>
    timed(() => send({ op: 'moveCard', cardId: `k${at + 1}`, columnId: 'c2', toIndex: 0 })),
  )
  const byTool = await sample(EDITS, (at) => tool('kanban_move_card', { id: `k${at + 1}`, columnId: 'Done' }))
  const search = await sample(SEARCHES, (at) => timed(() => send({ op: 'get' }, { search: `word number ${at}` })))
  const read = await sample(READS, () => tool('kanban_get', {}))
  const cold = await sample(READS, async () => {
    await host.setPluginLoaded(false)
    await host.setPluginLoaded(true)
    return timed(() => send({ op: 'get' }))
  })

  const cards = `${round(size)} cards`
  function edits(way, samples) {
    const line = atMost(samples, TARGET_MS)
    const ours = `${line.ours}, slowest ${round(Math.max(...samples))} ms`
    return { ...line, label: `Board edit on disk, ${cards}, by ${way}`, ours }
  }
  return [
    edits('route', byRoute),
    edits('tool', byTool),
    { label: `Board search, ${cards}, by route`, ours: summary(search) },
    { label: `kanban_get, ${cards}`, ours: summary(read) },
    { label: `Cold open of the whole board, ${cards}`, ours: summary(cold) },
  ]
}

async function sample(count, take) {
  const samples = []
  for (let at = 0; at < count; at++) samples.push(await take(at))
  return samples
}

/** Runs in the host. */
async function timeTool(ctx, sessionId, name, input) {
  const tool = ctx.get('tools').get(name, ctx.agents.get(sessionId))
  const began = performance.now()
  await tool.execute(input)
  return performance.now() - began
}
