// Marks each command's processes as its call's, and reports the jobs that commands become.
import type { Spawning } from '../../generated/types.ts'
import { commandGrace, commandTimeout, jobsOf, onJobsChanged } from '../dsh/jobs.ts'
import type { Agent, Context, Execution, ToolResult } from '../dsh/types.ts'
import type { Link } from '../link.ts'
import { type CurrentCall, currentCall } from './current-call.ts'
import { followLaunches } from './launches.ts'

export function followProcesses(outer: Context, link: Link): void {
  outer.inject(['shellEnv'], (ctx) => {
    const variable = link.core.markVariable
    function mark(exec: Execution): Record<string, string> {
      if (!exec.agent) return {}
      const spawning: Spawning = {
        callId: exec.rootCallId.toWellFormed(),
        timeoutMs: commandTimeout(ctx, exec),
        graceMs: commandGrace(ctx),
      }
      const given = link.core.spawn(exec.agent.id, JSON.stringify(spawning))
      if (given === null) return {}
      const call = currentCall.getStore()
      if (call?.agent === exec.agent.id) call.command = { mark: given, text: exec.arguments?.command }
      return { [variable]: given }
    }
    ctx.effect(() => followLaunches(link))
    const variables = { [variable]: { description: 'Lets task-control find the processes of this call.' } }
    ctx.effect(() =>
      ctx.shellEnv.register({ name: 'task-control', variables, resolve: (exec) => link.guard(() => mark(exec)) ?? {} }),
    )
  })

  outer.inject(['jobs'], (ctx) => {
    const report = (agent: Agent) => link.guard(() => link.tell(agent.id, { jobs: jobsOf(ctx.jobs, agent) }))
    onJobsChanged(ctx, report)
    ctx.agents.list().forEach(report)
  })
}

/** Runs a call's body as that call, and reports the job that its command has become, if any. */
export async function runAsCall(link: Link, call: CurrentCall, body: () => Promise<ToolResult>): Promise<ToolResult> {
  const result = await currentCall.run(call, body)
  const [mark, jobId] = [call.command?.mark, result.value?.jobId]
  if (mark && typeof jobId === 'string') link.tell(call.agent, { jobStarted: { jobId, mark } })
  return result
}
