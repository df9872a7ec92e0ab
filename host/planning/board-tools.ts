// Offers the `kanban_*` tools while the board is on.
//
// A second global tool of one name throws in the plugin that comes later. Ours are therefore registered on each agent,
// where they collide with nothing, and only while nobody else offers the name.
import { parentOf } from '../dsh/sessions.ts'
import { isGlobalTool, offerTool, onToolsChanged, type ToolSchema } from '../dsh/tools.ts'
import type { Agent, Context, Disposer } from '../dsh/types.ts'
import type { Link } from '../link.ts'
import { type Jobs, toJson } from './jobs.ts'

export function mountBoardTools(outer: Context, link: Link, jobs: Jobs): void {
  outer.inject(['tools'], (ctx) => {
    const mounted = new Map<Agent, Disposer[]>()
    let isMounted = false
    let offered: ToolSchema[] = []

    function taskOf(agent: Agent): string {
      const parent = parentOf(agent)
      const above = parent && ctx.agents.get(parent)
      return above ? taskOf(above) : (parent ?? agent.id)
    }

    async function call(agent: Agent, name: string, input: unknown): Promise<string> {
      const tool = { session: taskOf(agent), caller: agent.id, name, arguments: toJson(input ?? {}) }
      const { reply } = await jobs.run({ tool })
      if (!reply.ok) throw new Error(reply.error)
      return reply.text
    }

    /** A throw in `agent/created` would fail the session. */
    function mount(agent: Agent): void {
      const offer = (tool: ToolSchema) => offerTool(agent, tool, (input) => call(agent, tool.name, input))
      mounted.set(
        agent,
        offered.flatMap((tool) => link.guard(() => offer(tool)) ?? []),
      )
    }

    function offerOnly(tools: ToolSchema[]): void {
      const namesOf = (list: ToolSchema[]) => list.map(({ name }) => name).join()
      if (namesOf(tools) === namesOf(offered)) return
      // First, since each change below comes back here.
      offered = tools
      for (const dispose of [...mounted.values()].flat()) void dispose()
      mounted.clear()
      for (const agent of ctx.agents.list()) mount(agent)
    }

    function offerFreeNames(): void {
      offerOnly(isMounted ? (JSON.parse(jobs.planner.freeTools((name) => isGlobalTool(ctx, name))) as ToolSchema[]) : [])
    }

    ctx.on('agent/created', ({ agent }) => mount(agent))
    ctx.on('agent/disposed', ({ agent }) => void mounted.delete(agent))
    onToolsChanged(ctx, offerFreeNames)
    ctx.effect(() => {
      isMounted = true
      link.onSettingsChanged = offerFreeNames
      offerFreeNames()
      return () => {
        link.onSettingsChanged = undefined
        isMounted = false
        offerFreeNames()
      }
    })
  })
}
