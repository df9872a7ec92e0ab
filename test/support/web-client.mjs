// The HTTP side of a host, logged in as a browser would be.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { request } from 'node:http'
import { text } from 'node:stream/consumers'

export class WebClient {
  /** The origin, with no trailing slash. */
  url = ''
  /** The link that DSH printed. On 0.2 it carries a token, and opening it sets a cookie. */
  loginUrl = ''
  loginHeaders = {}

  async logIn(loginUrl) {
    this.loginUrl = loginUrl
    this.url = new URL(loginUrl).origin
    const response = await fetch(loginUrl, { redirect: 'manual' })
    await response.arrayBuffer()
    const cookie = response.headers.getSetCookie().map((line) => line.split(';')[0]).join('; ')
    this.loginHeaders = cookie ? { cookie } : {}
  }

  fetch(path, init = {}) {
    return fetch(this.url + path, { ...init, headers: { ...this.loginHeaders, ...init.headers } })
  }

  /**
   * For what `fetch` will not send: any Host or Origin header, or with `loggedIn: false` no cookie.
   * It always connects to this host. Resolves with `{ status, headers, text }`.
   */
  async rawRequest(path, { body, method = body === undefined ? 'GET' : 'POST', headers, loggedIn = true } = {}) {
    const outgoing = request(this.url + path, {
      method,
      agent: false,
      headers: { 'content-type': 'application/json', ...(loggedIn && this.loginHeaders), ...headers },
    })
    outgoing.end(typeof body === 'object' && !Buffer.isBuffer(body) ? JSON.stringify(body) : body)
    const [response] = await once(outgoing, 'response')
    // A server may refuse a large body and hang up while it is still being sent.
    outgoing.on('error', () => {})
    return { status: response.statusCode, headers: response.headers, text: await text(response) }
  }

  /** Posts JSON and resolves with the JSON answer, whatever its status. */
  async post(path, body) {
    const headers = { 'content-type': 'application/json' }
    const response = await this.fetch(path, { method: 'POST', headers, body: JSON.stringify(body) })
    const answer = await response.text()
    try {
      return JSON.parse(answer)
    } catch {
      throw new Error(`POST ${path} answered ${response.status}: ${answer}`)
    }
  }

  /** Calls DSH's API. Resolves with the value, or throws DSH's error. */
  async rpc(method, payload) {
    const envelope = { type: 'client-request', rpcId: randomUUID(), method, payload }
    const { result } = await this.post(`/api/${method}`, envelope)
    if (!result.ok) throw new Error(`${method} failed: ${JSON.stringify(result.error)}`)
    return result.value
  }

  /** Calls the plugin's route. */
  route(body) {
    return this.post('/api/task-control', body)
  }
}
