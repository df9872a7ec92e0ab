// Joins follow-ups and the board to DSH.
import type { PlanJob } from '../../generated/types.ts'
import type { Addon } from '../addon.ts'
import { dshOf } from '../dsh/planning/types.ts'
import { parentOf } from '../dsh/sessions.ts'
import type { Agent, Context } from '../dsh/types.ts'
import type { Link } from '../link.ts'
import { mountBoardTools } from './board-tools.ts'
import { Jobs } from './jobs.ts'
import { mountWorktrees } from './worktrees.ts'

export function mountPlanning(ctx: Context, addon: Addon, link: Link): Jobs {
  const unloading = new AbortController()
  const jobs = new Jobs(new addon.Planner(link.core), { ctx, unloaded: unloading.signal })
  ctx.effect(() => () => unloading.abort(new Error('dsh-task-control was unloaded.')))

  async function afterWork(job: PlanJob, agent?: Agent): Promise<void> {
    const { reply } = await jobs.run(job, agent)
    if (!reply.ok && !unloading.signal.aborted) link.warn(reply.error)
  }

  const isHeadless = () => Boolean(dshOf(ctx).get('headlessStartup'))
  link.onEnded = (session, cancelled) =>
    void afterWork({ ended: { session, cancelled, isHeadless: isHeadless() } }).catch(link.warn)
  ctx.on('agent/status', ({ agent, status }) => {
    const parent = status === 'idle' && parentOf(agent)
    if (!parent) return
    afterWork({ subagentIdle: { session: agent.id, parent, isHeadless: isHeadless() } }, agent).catch(link.warn)
  })
  mountBoardTools(ctx, link, jobs)
  mountWorktrees(ctx, link, jobs)
  return jobs
}
