// Sessions as DSH stores and relates them.
import { glob } from 'node:fs/promises'
import { basename } from 'node:path'
import type { Agent, Context } from './types.ts'

/** Set for a subagent only. A fork has a parent too, but is a task of its own. */
export function parentOf({ session: { header } }: Agent): string | undefined {
  return header.origin === 'subagent' ? header.parentSession : undefined
}

/** Opens a session as the browser would, which also mounts its preset. */
export async function loadAgent(ctx: Context, id: string): Promise<Agent> {
  const agent = await ctx.get('typert')?.lookups.get('agent')?.resolve(id)
  if (!agent) throw new Error('this DSH profile cannot open stored sessions')
  return agent
}

export async function storedSessionIds(ctx: Context): Promise<Set<string> | undefined> {
  const store = ctx.get('sessionPersistence')
  if (!store) return undefined
  const ids = new Set((await store.list()).map((entry) => ('header' in entry ? entry.header.id : entry.id)))
  // DSH lists no session that it cannot read, such as one of a newer version. Its folder shows that it still exists.
  if (store.root) for await (const folder of glob('*/*', { cwd: store.root })) ids.add(basename(folder))
  return ids
}

export function isDisposed({ ctx: { fiber } }: Agent): boolean {
  return fiber.isDisposed ?? fiber.uid === null
}
