// For follow-ups and the board: Git repositories, the route's `plan` requests, and scripted suggestions.
//
//   const { session, script } = await inRepository(host)       // no prompt has been sent yet
//   const next = host.model.script([{ calls: [bash('touch one')] }])
//   host.model.suggestions(script, [suggesting({ title: 'One', prompt: next.prompt })])
//   await session.prompt(script.prompt)
import { execFileSync } from 'node:child_process'
import { mkdirSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { withDeadline } from './waiting.mjs'

export function git(folder, ...args) {
  const who = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false']
  return execFileSync('git', [...who, ...args], { cwd: folder, encoding: 'utf8', stdio: 'pipe' }).trim()
}

/** With one commit, which has a README.md. */
export function makeRepository(folder) {
  git(folder, 'init', '--initial-branch=main')
  writeFileSync(join(folder, 'README.md'), '# Sample\n')
  git(folder, 'add', '--all')
  git(folder, 'commit', '--message', 'Begin')
}

/** Just too large to be kept, though it takes no room on the disk. */
export function addLargeIgnoredFolder(worktree, name) {
  const ignore = join(worktree, name, '.gitignore')
  const large = join(worktree, name, 'large')
  mkdirSync(join(worktree, name))
  writeFileSync(ignore, '*')
  writeFileSync(large, '')
  truncateSync(large, 100_000_001)
}

/** A new session whose folder is a repository, and a script for it. */
export async function inRepository(host, steps = []) {
  const session = await host.session()
  makeRepository(session.cwd)
  return { session, script: host.model.script(steps) }
}

/** The model's step that suggests these `{ title, prompt, branch }`. */
export const suggesting = (...tasks) => ({ text: JSON.stringify({ tasks }) })

export const changeSettings = (host, changes) => host.route({ action: { op: 'settings', changes } })

export const followUps = (host, sessionId, action = { op: 'get' }) =>
  host.route({ plan: { followUps: { sessionId, action } } })

export const startedTask = (host, sessionId, op = 'get') => host.route({ plan: { run: { op, sessionId } } })

/** Resolves with the first view that `accept` takes. Like a page, it asks again only when the topic has changed. */
export function viewWhen(host, topic, ask, accept) {
  let view
  async function follow(version, seen) {
    const { snapshot } = await host.route({ action: { op: 'poll', version } })
    const news = snapshot ? (snapshot.news[topic] ?? 0) : seen
    if (news !== seen) view = (await ask()).view
    return view && accept(view) ? view : follow(snapshot?.version ?? version, news)
  }
  return withDeadline(follow(), () => `${accept}\nLast view: ${JSON.stringify(view)}\nHost log:\n${host.log()}`)
}

export const followUpsWhen = (host, sessionId, accept) =>
  viewWhen(host, `followUps:${sessionId}`, () => followUps(host, sessionId), accept)

/** Resolves with a started task's view, once it has evidence. */
export const ended = (host, sessionId, accept = () => true) =>
  viewWhen(
    host,
    `run:${sessionId}`,
    () => startedTask(host, sessionId),
    (view) => view.evidence && accept(view.evidence),
  )
