// `/tasks`, and `/task-control tasks` for where another plugin owns that name.
import type { Commands } from '../commands.ts'
import type { Agent, CommandRegistry } from '../dsh/types.ts'
import type { Jobs } from './jobs.ts'

interface Invocation {
  agent: Agent
  rawInput: string
}

type Handler = (invocation: Invocation) => unknown

export function withTasksCommand(core: Omit<Commands, 'free'>, jobs: Jobs): Commands {
  const [tasks] = jobs.planner.command()

  async function run({ agent, rawInput }: Invocation, isLongForm: boolean): Promise<unknown> {
    const { reply } = await jobs.run({ command: { session: agent.id, input: rawInput, isLongForm } })
    return reply.ok ? { kind: 'success', text: reply.text } : { kind: 'error', text: reply.error }
  }

  function orTasks(handler: Handler): Handler {
    return (invocation) => {
      const rawInput = jobs.planner.withinLongForm(invocation.rawInput)
      return rawInput === null ? handler(invocation) : run({ agent: invocation.agent, rawInput }, true)
    }
  }

  return {
    ...core,
    free: (isTaken) => jobs.planner.freeCommands(isTaken),
    register(registry, name) {
      const [, description, hint] = jobs.planner.command()
      if (name === tasks)
        return registry.register({ name, description, input: { hint }, handler: (it) => run(it, false) })
      if (name !== 'task-control') return core.register(registry, name)
      const register: CommandRegistry['register'] = (long) =>
        registry.register({ ...long, handler: orTasks(long.handler) })
      return core.register({ register, find: (...args) => registry.find(...args) }, name)
    },
  }
}
