// Holds an agent before each attempt at a model request, and cuts one that is in flight.
import { markAsTurnRequest } from '../dsh/requests.ts'
import type { Chunk, Context, Disposer } from '../dsh/types.ts'
import type { Link } from '../link.ts'

const CUT: Chunk = {
  type: 'finish',
  reason: { kind: 'aborted', failure: { code: 'TASK_PAUSED', message: 'Paused by the user.' } },
}

export function* gateRequests(ctx: Context, link: Link): Iterable<Disposer> {
  /** From a turn's signal to the one that cuts its next request. */
  const cuts = new WeakMap<AbortSignal, AbortSignal>()

  yield ctx.on(
    'agent/request',
    async ({ agent, signal }, next) => {
      const cutter = new AbortController()
      link.cutters.set(agent.id, cutter)
      cuts.set(signal, cutter.signal)
      await link.gate(agent.id, 'request', signal)
      return next()
    },
    { prepend: true },
  )

  yield ctx.on(
    'llm/stream',
    (request, next) => {
      // Titles and compactions have a purpose, and are no step of the turn.
      const cut = request.signal && request.purpose === undefined ? cuts.get(request.signal) : undefined
      const llm = cut && ctx.get('llm')
      if (!request.signal || !cut || !llm) return next()
      cuts.delete(request.signal)
      // Only a signal closes a silent connection, and `next` takes no other request. So a copy goes in its place,
      // which the listeners below see instead of the original.
      return cuttable((signal) => llm.stream(markAsTurnRequest(Object.freeze({ ...request, signal }))), request.signal, cut)
    },
    { prepend: true },
  )

  // The retry waits at the gate above.
  yield ctx.on(
    'agent/request-error',
    async ({ failure }, next) => (failure.code === CUT.reason?.failure?.code ? { kind: 'retry' } : next()),
    { prepend: true },
  )

  yield ctx.on('agent/disposed', ({ agent }) => void link.cutters.delete(agent.id))
}

/** However the adapter takes the abort, half an answer must not pass for a whole one. */
async function* cuttable(send: (signal: AbortSignal) => AsyncIterable<Chunk>, turn: AbortSignal, cut: AbortSignal) {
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
      yield chunk
    }
  } catch (error) {
    if (!cut.aborted) throw error
  } finally {
    turn.removeEventListener('abort', close)
  }
  if (cut.aborted && !isFinished) yield CUT
}
