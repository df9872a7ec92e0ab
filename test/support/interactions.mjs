// Waits for an approval or a question on the socket that the browser uses. DSH replays pending ones to a new socket.
import { withDeadline } from './waiting.mjs'

/** Resolves with `{ request, reply }`. `kind` is 'approval' or 'question'. */
export async function nextInteraction(host, sessionId, kind) {
  const { path, greeting, listen } = host.dialect.interactions
  const read = listen(host)
  const socket = new WebSocket(host.url.replace('http', 'ws') + path, { headers: host.loginHeaders })
  const { promise, resolve, reject } = Promise.withResolvers()

  if (greeting) socket.addEventListener('open', () => socket.send(JSON.stringify(greeting)))
  socket.addEventListener('close', () => reject(new Error(`DSH closed ${path} before any ${kind}`)))
  socket.addEventListener('message', ({ data }) => {
    const interaction = read(JSON.parse(data))
    if (interaction?.kind === kind && interaction.sessionId === sessionId) resolve(interaction)
  })

  const { request, reply } = await withDeadline(promise, () => `a pending ${kind}`)
  // DSH 0.2 takes the answer only while the socket that saw the request is open.
  return { request, reply: (answer) => reply(answer).finally(() => socket.close()) }
}
