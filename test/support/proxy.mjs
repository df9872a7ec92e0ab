// A reverse proxy that serves each host below a path of its own, and answers nothing else.
import { once } from 'node:events'
import { createServer, request } from 'node:http'
import { connect } from 'node:net'

/** `hosts` maps a path such as `/dsh/` to a host. `strays` collects the requests that were outside them all. */
export async function startProxy(hosts) {
  const strays = []
  const sockets = new Set()
  function forwarded({ url, method, headers }) {
    const prefix = Object.keys(hosts).find((path) => url.startsWith(path))
    if (!prefix) return void strays.push(url)
    return { prefix, port: new URL(hosts[prefix].url).port, host: '127.0.0.1', path: url.slice(prefix.length - 1), method, headers }
  }

  const server = createServer((incoming, response) => {
    const target = forwarded(incoming)
    if (!target) return void response.writeHead(404).end()
    const outgoing = request({ ...target, agent: false }, (answer) => {
      const cookies = answer.headers['set-cookie']?.map((cookie) => cookie.replace(/Path=\//i, `Path=${target.prefix}`))
      answer.pipe(response.writeHead(answer.statusCode, { ...answer.headers, ...(cookies && { 'set-cookie': cookies }) }))
    })
    response.on('close', () => outgoing.destroy())
    incoming.pipe(outgoing.on('error', () => response.destroy()))
  })
  server.on('upgrade', (incoming, socket) => {
    const target = forwarded(incoming)
    if (!target) return void socket.destroy()
    const upstream = connect(target.port, target.host)
    const headers = Object.entries(target.headers).map(([name, value]) => `${name}: ${value}\r\n`)
    upstream.write(`GET ${target.path} HTTP/1.1\r\n${headers.join('')}\r\n`)
    socket.pipe(upstream).pipe(socket)
    for (const end of [socket, upstream]) sockets.add(end.on('error', () => {}))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    strays,
    loginUrl: (prefix) => `http://127.0.0.1:${server.address().port}${prefix}${new URL(hosts[prefix].loginUrl).search}`,
    close() {
      server.close().closeAllConnections()
      for (const socket of sockets) socket.destroy()
    },
  }
}
