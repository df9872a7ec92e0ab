// Holds an agent before each attempt at a model request, and cuts one that is in flight.
import { markAsTurnRequest } from '../dsh/requests.ts'
import type { Chunk, Context, Disposer } from '../dsh/types.ts'
import type { Link } from '../link.ts'

const CUT: Chunk = {
  type: 'finish',
  reason: { kind: 'aborted', failure: { code: 'TASK_PAUSED', message: 'Paused by the user.' } },
}

const RETRY = { kind: 'retry' }

export function* gateRequests(ctx: Context, link: Link): Iterable<Disposer> {
  /** By a turn's signal: whose request comes next, and the signal that cuts it. */
  const attempts = new WeakMap<AbortSignal, { agent: string; cut: AbortSignal }>()

  yield ctx.on(
    'agent/request',
    async ({ agent, signal }, next) => {
      const cutter = new AbortController()
      link.cutters.set(agent.id, cutter)
      attempts.set(signal, { agent: agent.id, cut: cutter.signal })
      await link.gate(agent.id, 'request', signal)
      return next()
    },
    { prepend: true },
  )

  yield ctx.on(
    'llm/stream',
    (request, next) => {
      // Titles and compactions have a purpose, and are no step of the turn.
      const turn = request.purpose === undefined ? request.signal : undefined
      const attempt = turn && attempts.get(turn)
      const llm = attempt && ctx.get('llm')
      if (!turn || !attempt || !llm) return next()
      attempts.delete(turn)
      // Only a signal closes a silent connection, and `next` takes no other request. So a copy goes in its place,
      // which the listeners below see instead of the original.
      const send = (signal: AbortSignal) => llm.stream(markAsTurnRequest(Object.freeze({ ...request, signal })))
      return cuttable(send, turn, attempt.cut, () => link.tell(attempt.agent, 'cutOff'))
    },
    { prepend: true },
  )

  // DSH's own retries go first. Every retry then waits at the gate above.
  yield ctx.on(
    'agent/request-error',
    async ({ agent, failure: { code, status, providerRetryAfterMs, message } }, next) => {
      if (code === CUT.reason?.failure?.code) return RETRY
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
    { prepend: true },
  )

  yield ctx.on('agent/disposed', ({ agent }) => void link.cutters.delete(agent.id))
}

/** However the adapter takes the abort, half an answer must not pass for a whole one. */
async function* cuttable(
  send: (signal: AbortSignal) => AsyncIterable<Chunk>,
  turn: AbortSignal,
  cut: AbortSignal,
  onOutputLimit: () => void,
): AsyncIterable<Chunk> {
  // Not the turn's own reason: fetch adds a stack to it, after which DSH 0.1 cannot log the turn's end.
  const connection = new AbortController()
  const close = () => connection.abort()
  turn.addEventListener('abort', close)
  cut.addEventListener('abort', close)
  let isFinished = false
  try {
    for await (const chunk of cut.aborted || turn.aborted ? [] : send(connection.signal)) {
      if (cut.aborted && !isFinished) break
      isFinished ||= chunk.type === 'finish'
      if (chunk.reason?.kind === 'max-tokens') onOutputLimit()
      yield chunk
    }
  } catch (error) {
    if (!cut.aborted) throw error
  } finally {
    turn.removeEventListener('abort', close)
  }
  if (cut.aborted && !isFinished) yield CUT
}
