// Serves one POST route under the same guard as DSH's own `/api`. Profiles with no web server get none.
import type { IncomingMessage } from 'node:http'
import type { Authority, Caller, PlanAnswer, RouteAnswer } from '../../generated/types.ts'
import type { Connection, Context } from './types.ts'

export interface RouteRequest {
  isCheckedByDsh: boolean
  contentType: string | undefined
  body: AsyncIterable<Uint8Array> | Iterable<Uint8Array>
}

export interface RouteResponse {
  status: number
  answer: RouteAnswer | PlanAnswer
}

interface Route {
  /** Is asked where DSH has no guard to offer. */
  admits(caller: Caller): boolean
  handle(request: RouteRequest): Promise<RouteResponse>
}

const HEADERS = { 'content-type': 'application/json; charset=utf-8', 'cache-control': 'no-store' }

export function registerRoute(outer: Context, path: string, route: Route): void {
  outer.inject(['connection'], (ctx) => {
    const { connection } = ctx
    if (!connection.fetch) return registerRaw(ctx, connection, path, route)
    connection.fetch.register({
      path,
      methods: ['POST'],
      requestBody: 'streaming',
      async fetch(request) {
        const body = request.body?.values({ preventCancel: true }) ?? []
        const contentType = request.headers.get('content-type') ?? undefined
        const { status, answer } = await route.handle({ isCheckedByDsh: true, contentType, body })
        return new Response(JSON.stringify(answer), { status, headers: HEADERS })
      },
    })
  })
}

/** DSH 0.1 guards no route of a plugin's. */
function registerRaw(outer: Context, connection: Connection, path: string, route: Route): void {
  outer.inject(['webServer'], (ctx) => {
    ctx.effect(() =>
      ctx.webServer.register({
        kind: 'exact',
        path,
        async handler(request, response) {
          const rejection = rejectionOf(request, connection, route) ?? (request.method === 'POST' ? undefined : 405)
          if (rejection) return void response.writeHead(rejection, { connection: 'close' }).end()
          const body = request.iterator({ destroyOnReturn: false })
          const { status, answer } = await route.handle({
            isCheckedByDsh: Boolean(connection.requestRejection),
            contentType: request.headers['content-type'],
            body,
          })
          response.writeHead(status, request.complete ? HEADERS : { ...HEADERS, connection: 'close' })
          response.end(JSON.stringify(answer))
        },
      }),
    )
  })
}

function rejectionOf(request: IncomingMessage, connection: Connection, route: Route): number | undefined {
  if (connection.requestRejection) return connection.requestRejection(request)
  const { host, origin, 'sec-fetch-site': site } = request.headers
  const caller: Caller = {
    target: host === undefined ? null : authorityOf(host),
    origin: origin === undefined ? null : (URL.parse(origin)?.host ?? ''),
    site: site === undefined ? null : String(site),
    trusted: connection.trustedHosts?.map((trusted) => [trusted, authorityOf(trusted)]) ?? [],
  }
  return route.admits(caller) ? undefined : 403
}

function authorityOf(text: string): Authority | null {
  const url = URL.parse(`http://${text}`)
  return url && { hostname: url.hostname, host: url.host }
}
