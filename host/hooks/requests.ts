// Holds an agent before each attempt at a model request, and cuts one that is in flight.
import { onRequestEnded } from '../dsh/failures.ts'
import { assemble, updated } from '../dsh/prompt.ts'
import { sendCopy, sendToPresentModel } from '../dsh/requests.ts'
import type { Agent, Assembly, Chunk, Context, Disposer, Llm, ModelRequest } from '../dsh/types.ts'
import type { Link } from '../link.ts'
import { Connection, CUT_CODE } from './connection.ts'
import { FIRST } from './order.ts'
import { steps } from './steps.ts'

const RETRY = { kind: 'retry' }

/** An attempt that has come through the gate. */
interface Attempt {
  agent: Agent
  connection: Connection
  /** The user may have changed the model or the permissions since DSH prepared it. */
  hasWaited: boolean
  assembly: Assembly | undefined
}

export function* gateRequests(ctx: Context, link: Link): Iterable<Disposer> {
  /** By a turn's signal. */
  const latest = new WeakMap<AbortSignal, { step: number; connection: Connection }>()
  const due = new WeakMap<AbortSignal, Attempt>()

  async function admit(agent: Agent, step: number, signal: AbortSignal): Promise<Attempt> {
    const before = latest.get(signal)
    const connection = before && !before.connection.isCut ? before.connection : new Connection(signal)
    latest.set(signal, { step, connection })
    link.connections.set(agent.id, connection)
    const passage = link.gate(agent.id, 'request', signal)
    await passage
    // A whole pause can pass while DSH waits to retry, with no wait at a gate.
    const hasWaited = before?.step === step || passage instanceof Promise || steps.get(signal)?.wasHeld === true
    const assembly = hasWaited && !signal.aborted ? await assemble(ctx, agent, signal) : undefined
    return { agent, connection, hasWaited, assembly }
  }

  // Only a signal closes a silent connection, and `next` takes no other request. So a copy goes in its place, which
  // the listeners below see instead of the original.
  function send(llm: Llm, request: ModelRequest, { agent, connection, hasWaited, assembly }: Attempt) {
    const present = assembly ? updated(request, assembly) : request
    return connection.stream(
      (signal) => (hasWaited ? sendToPresentModel(llm, agent, present, signal) : sendCopy(llm, request, signal)),
      ({ reason }) => reason?.kind === 'max-tokens' && link.tell(agent.id, 'cutOff'),
    )
  }

  async function* sendLater(llm: Llm, request: ModelRequest, attempt: Promise<Attempt>): AsyncIterable<Chunk> {
    yield* send(llm, request, await attempt)
  }

  // The better gate, since DSH has yet to prepare the request. It is deprecated, and without it the next hook is one.
  yield ctx.on(
    'agent/request',
    async ({ agent, step, signal }, next) => {
      link.called('request')
      due.set(signal, await admit(agent, step, signal))
      return next()
    },
    FIRST,
  )

  yield ctx.on(
    'llm/stream',
    function (request, next) {
      link.called('stream')
      const { purpose, signal } = request
      // Titles and compactions have a purpose, and are no step of the turn.
      if (purpose !== undefined || !signal) return next()
      const attempt = due.get(signal)
      due.delete(signal)
      if (attempt) return send(this, request, attempt)
      const turn = link.hasCalled('request') ? undefined : steps.get(signal)
      return turn ? sendLater(this, request, admit(turn.agent, turn.step, signal)) : next()
    },
    FIRST,
  )

  // DSH's own retries go first. Every retry then waits at the gate above.
  yield* onRequestEnded(
    ctx,
    async (agent, failed, next) => {
      link.called('failure')
      if (!failed) return next()
      const { code, status, providerRetryAfterMs, message } = failed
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

  yield ctx.on('agent/error', ({ agent }) => void (link.connections.get(agent.id)?.hasFailed && link.witness('requestFailed')))

  // A connection keeps its turn's signal alive, and with that the prompt that was assembled for the turn.
  yield ctx.on('agent/status', ({ agent }) => void (agent.status === 'idle' && link.connections.delete(agent.id)))
  yield ctx.on('agent/disposed', ({ agent }) => void link.connections.delete(agent.id))
}
