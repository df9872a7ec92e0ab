// Joins follow-ups and the board to DSH.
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

  async function afterWork(agent: Agent): Promise<void> {
    // A headless run exits now, so a suggestion would be paid for and never arrive.
    if (dshOf(ctx).get('headlessStartup')) return
    const { reply } = await jobs.run({ idle: { session: agent.id, isSubagent: parentOf(agent) !== undefined } }, agent)
    if (!reply.ok && !unloading.signal.aborted) link.warn(reply.error)
  }

  ctx.on('agent/status', ({ agent, status }) => void (status === 'idle' && afterWork(agent).catch(link.warn)))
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
