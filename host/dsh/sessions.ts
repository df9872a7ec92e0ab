// Sessions as DSH stores and relates them.
import type { Agent, Context } from './types.ts'

/** Set for a subagent only. A fork has a parent too, but is a task of its own. */
export function parentOf({ session: { header } }: Agent): string | undefined {
  return header.origin === 'subagent' ? header.parentSession : undefined
}

/** Opens a session as the browser would, which also mounts its preset. */
export async function loadAgent(ctx: Context, id: string): Promise<void> {
  const agent = await ctx.get('typert')?.lookups.get('agent')?.resolve(id)
  if (!agent) throw new Error('this DSH profile cannot open stored sessions')
}

export async function storedSessionIds(ctx: Context): Promise<Set<string> | undefined> {
  const stored = await ctx.get('sessionPersistence')?.list()
  return stored && new Set(stored.map((entry) => ('header' in entry ? entry.header.id : entry.id)))
}

/** In code mode too, where the model is offered only the program tool. */
export function toolNames(ctx: Context, agent: Agent): string[] | undefined {
  return ctx
    .get('tools')
    ?.schemas(agent)
    .map(({ name }) => name)
}
