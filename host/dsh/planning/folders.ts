// The folders that sessions work in. On DSH 0.2 a session can leave the one that it was opened in.
import type { TaskFolder } from '../../../generated/types.ts'
import { parentOf } from '../sessions.ts'
import type { Agent, Context, Message } from '../types.ts'
import type { FullAgent, FullSession } from './types.ts'

type Header = FullSession['header'] & { id: string }

type Assembler = (assembly: unknown, step: { agent?: Agent; signal?: AbortSignal }, next: () => unknown) => unknown

interface FolderContext {
  get(name: 'workingDirectory'): { get(session: Agent['session']): string } | undefined
  get(name: 'sessionPersistence'): { list(): Promise<(Header | { header: Header })[]> } | undefined
  inject(names: ['workingDirectory'], plugin: (ctx: FolderContext) => void): unknown
  on(name: 'system-prompt/assemble', listener: Assembler, options: { prepend: true }): unknown
}

export async function taskFolders(ctx: Context): Promise<TaskFolder[]> {
  const dsh = ctx as unknown as FolderContext
  const stored = (await dsh.get('sessionPersistence')?.list()) ?? []
  const closed = stored
    .map((entry) => ('header' in entry ? entry.header : entry))
    .filter(({ id, origin }) => origin !== 'subagent' && !ctx.agents.get(id))
    .map(({ id, cwd }) => ({ task: id, folder: cwd }))
  const open = (ctx.agents.list() as FullAgent[]).flatMap((agent) => {
    const folders = new Set([agent.session.header.cwd, dsh.get('workingDirectory')?.get(agent.session)])
    return [...folders].map((folder) => ({ task: taskOf(ctx, agent), folder }))
  })
  return [...open, ...closed].filter((it): it is TaskFolder => it.folder !== undefined)
}

function taskOf(ctx: Context, agent: Agent): string {
  const parent = ctx.agents.get(parentOf(agent) ?? '')
  return parent ? taskOf(ctx, parent) : agent.id
}

/**
 * Runs `check` as a turn begins, before DSH 0.2 looks for the folder itself. If it throws, the turn fails with that
 * error. DSH has by then taken the turn's messages from the inbox and logged none, so they are put back.
 */
export function checkFolderFirst(ctx: Context, check: (folder: string) => Promise<void>): void {
  const dsh = ctx as unknown as FolderContext
  const taken = new WeakMap<Agent, Message[]>()
  const checkedTurns = new WeakSet<AbortSignal>()
  ctx.on('agent/inbox/claimed', ({ agent, message }) => void taken.set(agent, [...(taken.get(agent) ?? []), message]))

  const checkFirst: Assembler = async (_, { agent, signal }, next) => {
    if (agent?.status !== 'running' || !signal) return next()
    const [messages, { cwd }] = [taken.get(agent) ?? [], (agent as FullAgent).session.header]
    taken.delete(agent)
    if (!cwd || checkedTurns.has(signal)) return next()
    checkedTurns.add(signal)
    try {
      await check(cwd)
    } catch (error) {
      if (!signal.aborted) agent.inbox.splice('next-turn', 0, 0, messages)
      throw error
    }
    return next()
  }

  const listen = (scope: FolderContext) => void scope.on('system-prompt/assemble', checkFirst, { prepend: true })
  listen(dsh)
  // That service puts its own listener first, and may start after this plugin.
  dsh.inject(['workingDirectory'], listen)
}
