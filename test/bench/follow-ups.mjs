// Follow-ups with a model that answers at once, by command and by route.
//
// Suggesting is timed in a session of 2 turns and of 20, each with a 5 KB answer. Starting is timed until it is
// answered, in repositories of 500 and 5,000 files, beside a bare `git worktree add` of the same commit.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import {
  ended,
  finished,
  followUps,
  git,
  makeRepository,
  startedTask,
  startHost,
  suggesting,
} from '../support/index.mjs'
import { command } from './driving.mjs'
import { summary, timed } from './figures.mjs'

const SAMPLES = 7

export async function* followUpsRow({ version }) {
  const host = await startHost(version)
  try {
    for (const turns of [2, 20]) yield* suggest(host, turns)
    for (const files of [500, 5000]) yield* start(host, files)
  } finally {
    await host.close()
  }
}

async function accepted(answer) {
  const { reply } = await answer
  if (!reply.ok) throw new Error(reply.error)
}

async function* suggest(host, turns) {
  const session = await host.session()
  const answer = suggesting({ title: 'Next', prompt: 'Do the next thing.' })
  for (let turn = 0; turn < turns; turn++) {
    const script = host.model.script([{ text: 'x'.repeat(5000) }])
    host.model.suggestions(script, Array(2 * SAMPLES).fill(answer))
    await session.prompt(script.prompt)
    await finished({ session, script }, 0)
  }
  const ways = {
    command: () => command(session, '/tasks'),
    route: () => accepted(followUps(host, session.id, { op: 'generate' })),
  }
  for (const [way, action] of Object.entries(ways)) {
    const samples = []
    while (samples.length < SAMPLES) samples.push(await timed(action))
    yield { label: `Suggest after ${turns} turns, by ${way}`, ours: summary(samples) }
  }
}

async function* start(host, files) {
  const session = await host.session()
  for (let file = 0; file < files; file++) {
    mkdirSync(join(session.cwd, `folder-${file % 50}`), { recursive: true })
    writeFileSync(join(session.cwd, `folder-${file % 50}/${file}.txt`), `${file}\n`.repeat(200))
  }
  makeRepository(session.cwd)
  const ways = {
    command: (prompt) => command(session, `/tasks new ${prompt}`),
    route: (prompt) => accepted(followUps(host, session.id, { op: 'new', prompt })),
  }
  const [bare, removals] = [[], []]
  for (const [way, action] of Object.entries(ways)) {
    const samples = []
    while (samples.length < SAMPLES) {
      samples.push(await timed(() => action(host.model.script().prompt)))
      const { sessionId } = await ended(host, (await followUps(host, session.id)).view.started.at(-1))
      removals.push(await timed(() => accepted(startedTask(host, sessionId, 'removeWorktree'))))
      bare.push(await timed(() => git(session.cwd, 'worktree', 'add', '--detach', 'bare')))
      git(session.cwd, 'worktree', 'remove', 'bare')
    }
    yield { label: `Start a task with ${files} files, by ${way}`, none: summary(bare), ours: summary(samples) }
  }
  yield { label: `Remove its worktree, with ${files} files`, ours: summary(removals) }
}
