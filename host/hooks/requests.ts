// Holds an agent before each attempt at a model request, and cuts one that is in flight.
import { assemble, updated } from '../dsh/prompt.ts'
import { sendCopy } from '../dsh/requests.ts'
import type { Assembly, Context, Disposer } from '../dsh/types.ts'
import type { Link } from '../link.ts'
import { Connection, CUT_CODE } from './connection.ts'
import { FIRST } from './order.ts'
import { heldSteps } from './steps.ts'

const RETRY = { kind: 'retry' }

interface Turn {
  agent: string
  connection: Connection
  /** The step of the latest attempt. */
  step?: number
  /** The next request with the turn's signal has come through the gate. */
  isDue?: boolean
  /** The prompt as it is now, if that request's own may be out of date. */
  assembly?: Assembly | undefined
}

export function* gateRequests(ctx: Context, link: Link): Iterable<Disposer> {
  const turns = new WeakMap<AbortSignal, Turn>()

  yield ctx.on(
    'agent/request',
    async ({ agent, step, signal }, next) => {
      let turn = turns.get(signal)
      // A whole pause can pass while DSH waits to retry, with no wait at a gate.
      const isRetry = turn?.step === step
      if (!turn || turn.connection.isCut) {
        turns.set(signal, (turn = { agent: agent.id, connection: new Connection(signal) }))
        link.connections.set(agent.id, turn.connection)
      }
      turn.isDue = true
      turn.step = step
      const passage = link.gate(agent.id, 'request', signal)
      await passage
      const hasWaited = isRetry || passage instanceof Promise || heldSteps.get(signal) === step
      turn.assembly = hasWaited && !signal.aborted ? await assemble(ctx, agent, signal) : undefined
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
        (signal) => sendCopy(this, turn.assembly ? updated(request, turn.assembly) : request, signal),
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

  // A connection keeps its turn's signal alive, and with that the prompt that was assembled for the turn.
  yield ctx.on('agent/status', ({ agent }) => void (agent.status === 'idle' && link.connections.delete(agent.id)))
  yield ctx.on('agent/disposed', ({ agent }) => void link.connections.delete(agent.id))
}
