// Joins follow-ups and the board to DSH.
import type { PlanJob } from '../../generated/types.ts'
import type { Addon } from '../addon.ts'
import { dshOf } from '../dsh/planning/types.ts'
import { parentOf } from '../dsh/sessions.ts'
import type { Agent, Context } from '../dsh/types.ts'
import type { Link } from '../link.ts'
import { mountBoardTools } from './board-tools.ts'
import { Jobs } from './jobs.ts'

export function mountPlanning(ctx: Context, addon: Addon, link: Link): Jobs {
  const unloading = new AbortController()
  const jobs = new Jobs(new addon.Planner(link.core), { ctx, link, unloaded: unloading.signal })
  ctx.effect(() => () => unloading.abort(new Error('dsh-task-control was unloaded.')))

  async function afterWork(job: PlanJob, agent?: Agent): Promise<void> {
    // A headless run exits now, so a suggestion would be paid for and never arrive.
    if (dshOf(ctx).get('headlessStartup')) return
    const { reply } = await jobs.run(job, agent)
    if (!reply.ok && !unloading.signal.aborted) link.warn(reply.error)
  }

  link.onEnded = (session, cancelled) => void afterWork({ ended: { session, cancelled } }).catch(link.warn)
  ctx.on('agent/status', ({ agent, status }) => {
    const parent = status === 'idle' && parentOf(agent)
    if (parent) afterWork({ subagentIdle: { session: agent.id, parent } }, agent).catch(link.warn)
  })
  mountBoardTools(ctx, link, jobs)
  return jobs
}

/** A body that is no JSON is left for the core to refuse. */
export function isPlanRequest(body: string): boolean {
  try {
    return 'plan' in JSON.parse(body)
  } catch {
    return false
  }
}
