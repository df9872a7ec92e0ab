// `POST /api/task-control`: reads the body, within its limit.
import type { RouteAnswer } from '../generated/types.ts'
import { registerRoute, type RouteRequest, type RouteResponse } from './dsh/route.ts'
import type { Context } from './dsh/types.ts'

const BODY_LIMIT = 1024 * 1024

export function mountRoute(ctx: Context, answer: (body: string) => Promise<RouteResponse>): void {
  registerRoute(ctx, '/api/task-control', async (request) => {
    // A page of another site can send other types without asking the server first.
    if (request.contentType?.split(';')[0]?.trim().toLowerCase() !== 'application/json') {
      return refusal(415, 'The content type must be application/json.')
    }
    try {
      const body = await readBody(request)
      return body === undefined ? refusal(413, 'The body is larger than 1 MiB.') : await answer(body)
    } catch (error) {
      return refusal(500, String(error))
    }
  })
}

export function refusal(status: number, error: string): RouteResponse {
  const answer: RouteAnswer = { reply: { ok: false, error }, snapshot: null }
  return { status, answer }
}

async function readBody({ body }: RouteRequest): Promise<string | undefined> {
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of body) {
    size += chunk.length
    if (size > BODY_LIMIT) return undefined
    chunks.push(chunk)
  }
  return new TextDecoder().decode(Buffer.concat(chunks))
}
