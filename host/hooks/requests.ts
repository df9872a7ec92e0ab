// Holds an agent before each attempt at a model request, and cuts one that is in flight.
import { sendCopy } from '../dsh/requests.ts'
import type { Context, Disposer } from '../dsh/types.ts'
import type { Link } from '../link.ts'
import { Connection, CUT_CODE } from './connection.ts'
import { FIRST } from './order.ts'

const RETRY = { kind: 'retry' }

export function* gateRequests(ctx: Context, link: Link): Iterable<Disposer> {
  /** By a turn's signal. `isDue` says that the next request with that signal has come through the gate. */
  const turns = new WeakMap<AbortSignal, { agent: string; connection: Connection; isDue: boolean }>()

  yield ctx.on(
    'agent/request',
    async ({ agent, signal }, next) => {
      let turn = turns.get(signal)
      if (!turn || turn.connection.isCut) {
        turns.set(signal, (turn = { agent: agent.id, connection: new Connection(signal), isDue: true }))
        link.connections.set(agent.id, turn.connection)
      }
      turn.isDue = true
      await link.gate(agent.id, 'request', signal)
      return next()
    },
    FIRST,
  )

  yield ctx.on(
    'llm/stream',
    function (request, next) {
      // Titles and compactions have a purpose, and are no step of the turn.
      const turn = request.purpose === undefined && request.signal && turns.get(request.signal)
      if (!turn || !turn.isDue) return next()
      turn.isDue = false
      // Only a signal closes a silent connection, and `next` takes no other request. So a copy goes in its place,
      // which the listeners below see instead of the original.
      return turn.connection.stream(
        (signal) => sendCopy(this, request, signal),
        ({ reason }) => reason?.kind === 'max-tokens' && link.tell(turn.agent, 'cutOff'),
      )
    },
    FIRST,
  )

  // DSH's own retries go first. Every retry then waits at the gate above.
  yield ctx.on(
    'agent/request-error',
    async ({ agent, failure: { code, status, providerRetryAfterMs, message } }, next) => {
      if (code === CUT_CODE) return RETRY
      const action = await next()
      if (action?.kind === 'retry') return action
      const failure = {
        code,
        status: status ?? null,
        retryAfterMs: providerRetryAfterMs ?? null,
        message: message.toWellFormed(),
      }
      return (await link.gate(agent.id, { failure })).kind === 'rerun' ? RETRY : action
    },
    FIRST,
  )

  yield ctx.on('agent/disposed', ({ agent }) => void link.connections.delete(agent.id))
}
