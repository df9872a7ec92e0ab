// Answers what planning's jobs ask of DSH.
import type { Ask, SessionFacts } from '../../generated/types.ts'
import { readLog } from '../dsh/log.ts'
import { taskFolders } from '../dsh/planning/folders.ts'
import { complete } from '../dsh/planning/models.ts'
import { createSessionLike, discardSession, prompt } from '../dsh/planning/new-session.ts'
import { readSaid } from '../dsh/planning/turns.ts'
import type { FullAgent } from '../dsh/planning/types.ts'
import { workspacesOf } from '../dsh/planning/workspaces.ts'
import { loadAgent } from '../dsh/sessions.ts'
import type { Agent, Context } from '../dsh/types.ts'

export interface Asker {
  ctx: Context
  /** Fires when the plugin is unloaded. */
  unloaded: AbortSignal
  /** The agent that the job is about. A subagent is disposed of as soon as it is idle. */
  agent?: Agent
}

export async function answer(asker: Asker, ask: Ask): Promise<unknown> {
  const { ctx, unloaded } = asker
  // A start that the unload cuts short still puts its session away.
  if (ask.kind !== 'discard') unloaded.throwIfAborted()
  switch (ask.kind) {
    case 'session': {
      const { session } = await agentOf(asker, ask.session)
      return { cwd: session.header.cwd ?? process.cwd() } satisfies SessionFacts
    }
    case 'workspaces':
      return workspacesOf(ctx)
    case 'taskFolders':
      return taskFolders(ctx)
    case 'said': {
      const { session } = await agentOf(asker, ask.session)
      return readLog(ctx, session, (log) => readSaid(session, log, ask.before))
    }
    case 'complete':
      return complete(ctx, await agentOf(asker, ask.session), ask, unloaded)
    case 'createSession':
      return createSessionLike(ctx, await agentOf(asker, ask.like), ask.cwd, ask.title)
    case 'prompt':
      return prompt(ctx, await agentOf(asker, ask.session), ask.text, ask.background)
    case 'discard':
      return discardSession(ctx, ask.session)
  }
}

async function agentOf({ ctx, agent }: Asker, id: string): Promise<FullAgent> {
  if (agent?.id === id) return agent as FullAgent
  if (!ctx.agents.get(id)) await loadAgent(ctx, id)
  return ctx.agents.get(id) as FullAgent
}
