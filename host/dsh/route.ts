// Serves one POST route under the same guard as DSH's own `/api`. Profiles with no web server get none.
import type { IncomingMessage } from 'node:http'
import { isIPv4 } from 'node:net'
import type { PlanAnswer, RouteAnswer } from '../../generated/types.ts'
import type { Connection, Context } from './types.ts'

export interface RouteRequest {
  contentType: string | undefined
  body: AsyncIterable<Uint8Array> | Iterable<Uint8Array>
}

export interface RouteResponse {
  status: number
  answer: RouteAnswer | PlanAnswer
}

type Handler = (request: RouteRequest) => Promise<RouteResponse>

const HEADERS = { 'content-type': 'application/json; charset=utf-8', 'cache-control': 'no-store' }

export function registerRoute(outer: Context, path: string, handle: Handler): void {
  outer.inject(['connection'], (ctx) => {
    const { connection } = ctx
    if (!connection.fetch) return registerRaw(ctx, connection, path, handle)
    connection.fetch.register({
      path,
      methods: ['POST'],
      requestBody: 'streaming',
      async fetch(request) {
        const body = request.body?.values({ preventCancel: true }) ?? []
        const { status, answer } = await handle({ contentType: request.headers.get('content-type') ?? undefined, body })
        return new Response(JSON.stringify(answer), { status, headers: HEADERS })
      },
    })
  })
}

/** DSH 0.1 guards no route of a plugin's. */
function registerRaw(outer: Context, connection: Connection, path: string, handle: Handler): void {
  outer.inject(['webServer'], (ctx) => {
    ctx.effect(() =>
      ctx.webServer.register({
        kind: 'exact',
        path,
        async handler(request, response) {
          const rejection = rejectionOf(request, connection) ?? (request.method === 'POST' ? undefined : 405)
          if (rejection) return void response.writeHead(rejection, { connection: 'close' }).end()
          const body = request.iterator({ destroyOnReturn: false })
          const { status, answer } = await handle({ contentType: request.headers['content-type'], body })
          response.writeHead(status, request.complete ? HEADERS : { ...HEADERS, connection: 'close' })
          response.end(JSON.stringify(answer))
        },
      }),
    )
  })
}

function rejectionOf(request: IncomingMessage, connection: Connection): number | undefined {
  if (connection.requestRejection) return connection.requestRejection(request)
  const { host, origin, 'sec-fetch-site': site } = request.headers
  const target = host === undefined ? null : URL.parse(`http://${host}`)
  const isOurs = target && (isLoopback(target.hostname) || connection.trustedHosts?.some((it) => admits(it, target)))
  const isSameSite = site !== 'cross-site' && (origin === undefined || URL.parse(origin)?.host === target?.host)
  return isOurs && isSameSite ? undefined : 403
}

function isLoopback(hostname: string): boolean {
  return hostname === 'localhost' || hostname === '[::1]' || (isIPv4(hostname) && hostname.startsWith('127.'))
}

/** A trusted host without a port admits every port. */
function admits(trusted: string, target: URL): boolean {
  const url = URL.parse(`http://${trusted}`)
  return /:\d+$/.test(trusted) ? url?.host === target.host : url?.hostname === target.hostname
}
