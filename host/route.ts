// `POST /api/task-control`: reads the body, within its limit.
import { Readable } from 'node:stream'
import { finished } from 'node:stream/promises'
import type { RouteAnswer } from '../generated/types.ts'
import type { Core } from './addon.ts'
import { registerRoute, type RouteResponse } from './dsh/route.ts'
import type { Context } from './dsh/types.ts'

const PATH = '/api/task-control'

export function mountRoute(ctx: Context, core: Core, answer: (body: string) => Promise<RouteResponse>): void {
  registerRoute(ctx, PATH, {
    admits: (caller) => core.admits(JSON.stringify(caller)),
    async handle({ contentType = '', body }) {
      try {
        const chunks: Uint8Array[] = []
        let size = 0
        let refused = core.refuseBody(contentType, size)
        for await (const chunk of refused ? [] : body) {
          refused = core.refuseBody(contentType, (size += chunk.length))
          if (refused) break
          chunks.push(chunk)
        }
        return refused ? refusal(...refused) : await answer(new TextDecoder().decode(Buffer.concat(chunks)))
      } catch (error) {
        return refusal(500, String(error))
      }
    },
  })
}

/** For when there is no addon to check a caller. It changes nothing. */
export function mountRefusingRoute(ctx: Context, reason: (isChecked: boolean) => string): void {
  registerRoute(ctx, PATH, {
    admits: () => true,
    async handle({ isCheckedByDsh, body }) {
      // An unread body makes DSH close the connection, under the caller's next request.
      await finished(Readable.from(body).resume()).catch(() => {})
      return refusal(503, reason(isCheckedByDsh))
    },
  })
}

function refusal(status: number, error: string): RouteResponse {
  const answer: RouteAnswer = { reply: { ok: false, error }, snapshot: null }
  return { status, answer }
}
