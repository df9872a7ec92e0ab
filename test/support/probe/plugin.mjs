// A test-only DSH plugin: the harness's hands inside the host process. link.mjs is the other end.
import { connect } from 'node:net'
import { openChannel } from './channel.mjs'
import { registerWorkTools } from './work-tools.mjs'

export const name = 'test-probe'
export const inject = ['tools']

export function apply(ctx, { address, journalPath, workTools }) {
  // The root context reaches every service without declaring it.
  let root = ctx
  while (root.fiber.parent.fiber !== root.fiber) root = root.fiber.parent
  const watchers = new Map()
  // Unreferenced, so that a headless run still ends by itself.
  const socket = connect({ ...address, noDelay: true }).unref()
  const send = openChannel(socket, (message) => handlers[message.type](message))
  const work = workTools ? registerWorkTools(ctx, journalPath, () => send({ type: 'work' })) : undefined

  const handlers = {
    async evaluate({ id, source, args }) {
      try {
        const value = await new Function(`return ${source}`)()(root, ...args.map(({ arg }) => arg))
        send({ type: 'result', id, value })
      } catch (error) {
        send({ type: 'result', id, error: error?.stack ?? String(error) })
      }
    },
    watch({ id, sessionId }) {
      watchers.set(id, ctx.inject(['taskControl'], (scope) => {
        const report = () => send({ type: 'state', id, state: scope.taskControl.state(sessionId) })
        scope.effect(() => scope.taskControl.subscribe((changedId) => changedId === sessionId && report()))
        report()
      }))
    },
    unwatch({ id }) {
      watchers.get(id)?.dispose()
      watchers.delete(id)
    },
    release: ({ key }) => work?.release(key),
  }

  // For code that `evaluate` runs.
  ctx.on('test/release', (key) => void work?.release(key))
  ctx.on('agent/created', ({ agent }) => void send({ type: 'agent', sessionId: agent.id }))
  // The tests have died, and nobody else would stop this host.
  socket.on('close', () => process.kill(process.pid, 'SIGTERM'))
}
