// Registers the commands so that another plugin can always have a short name.
//
// A second global command of one name throws in the plugin that comes later. Ours are therefore registered on each
// session's agent, where they collide with nothing, and only while nobody else offers the name.
import { parentOf } from './dsh/sessions.ts'
import type { Agent, CommandRegistry, Context, Disposer } from './dsh/types.ts'

export interface Commands {
  /** The short names to offer. */
  free(isTaken: (name: string) => boolean): string[]
  register(registry: CommandRegistry, name: string): Disposer
  /** Is given the function that registers everything afresh. */
  onStale?(refresh: () => void): void
}

export function mountCommands(outer: Context, commands: Commands): void {
  outer.inject(['commands'], (ctx) => {
    const mounted = new Map<Agent, Disposer[]>()
    let unregisterLong: Disposer | undefined
    let offered = freeNames()

    function freeNames(): string {
      return commands.free((name) => Boolean(ctx.commands.find(undefined, name))).join()
    }

    function mount(agent: Agent): void {
      const registry = agent.ctx.get('commands')
      if (!registry || parentOf(agent)) return
      const free = commands.free((name) => Boolean(registry.find(agent, name)))
      mounted.set(
        agent,
        free.map((name) => commands.register(registry, name)),
      )
    }

    function unmountAll(): void {
      for (const dispose of [...mounted.values()].flat()) void dispose()
      mounted.clear()
    }

    function refresh(): void {
      unmountAll()
      void unregisterLong?.()
      unregisterLong = commands.register(ctx.commands, 'task-control')
      for (const agent of ctx.agents.list()) mountQuietly(agent)
    }

    /** A throw in `agent/created` would fail the session. */
    function mountQuietly(agent: Agent): void {
      try {
        mount(agent)
      } catch (error) {
        ctx.logger.warn('%s', `task-control: no short commands for ${agent.id}: ${String(error)}`)
      }
    }

    ctx.on('agent/created', ({ agent }) => mountQuietly(agent))
    ctx.on('agent/disposed', ({ agent }) => void mounted.delete(agent))
    ctx.on('commands/change', () => {
      const before = offered
      offered = freeNames()
      if (offered !== before) refresh()
    })
    ctx.effect(() => {
      commands.onStale?.(refresh)
      refresh()
      return () => {
        commands.onStale?.(() => {})
        unmountAll()
      }
    })
  })
}
