// Reports each agent's running jobs.
import { onJobsChanged, runningJobs } from '../dsh/jobs.ts'
import type { Agent, Context } from '../dsh/types.ts'
import type { Link } from '../link.ts'

export function followJobs(outer: Context, link: Link): void {
  outer.inject(['jobs'], (ctx) => {
    const report = (agent: Agent) => link.guard(() => link.tell(agent.id, { jobs: runningJobs(ctx.jobs, agent) }))
    onJobsChanged(ctx, report)
    ctx.agents.list().forEach(report)
  })
}
