import type { PlanRequest, RouteAnswer, RouteRequest } from '../../generated/types.ts'

/** Relative, since a proxy may serve DSH below a path, and the desktop app forwards such requests to its host. */
export const ROUTE = 'api/task-control'

/** The host does not answer, or with a `reason`, says that the plugin is off. */
export interface Outage {
  reason?: string
}

export type Outcome = { answer: RouteAnswer } | { outage: Outage }

export function postJson(request: RouteRequest | PlanRequest, signal: AbortSignal): Promise<Response> {
  const headers = { 'content-type': 'application/json' }
  return fetch(ROUTE, { method: 'POST', headers, body: JSON.stringify(request), signal })
}

/** Never rejects. */
export async function post(request: RouteRequest, signal: AbortSignal): Promise<Outcome> {
  try {
    const response = await postJson(request, signal)
    const answer: RouteAnswer = await response.json()
    // A proxy, or DSH without the plugin, may answer with JSON of its own.
    if (answer.reply === undefined) return { outage: {} }
    const isRefusedPoll = request.action.op === 'poll' && answer.reply?.ok === false
    if (response.status !== 503 && !isRefusedPoll) return { answer }
    return { outage: { reason: answer.reply?.ok === false ? answer.reply.error : undefined } }
  } catch {
    return { outage: {} }
  }
}
