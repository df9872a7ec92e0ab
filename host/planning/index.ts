// Joins follow-ups and the board to DSH.
import type { Addon } from '../addon.ts'
import type { Context } from '../dsh/types.ts'
import type { Link } from '../link.ts'
import { answer } from './answers.ts'
import { Jobs } from './jobs.ts'

export function mountPlanning(ctx: Context, addon: Addon, link: Link): Jobs {
  return new Jobs(new addon.Planner(link.core), link, (ask) => answer(ctx, link, ask))
}

/** A body that is no JSON is left for the core to refuse. */
export function isPlanRequest(body: string): boolean {
  try {
    return 'plan' in JSON.parse(body)
  } catch {
    return false
  }
}
