// How a request or a turn comes to a bad end. DSH 0.3 replaced the hook for a failed request with one for every request.
import type { Abort } from '../../generated/types.ts'
import type { Agent, Context, Disposer, Failure, ListenerOptions, RequestAction } from './types.ts'

type Listener = (agent: Agent, failure: Failure | undefined, next: () => Promise<RequestAction>) => Promise<RequestAction>

/** The failure is undefined for a request that went well. */
export function* onRequestEnded(ctx: Context, listener: Listener, options: ListenerOptions): Iterable<Disposer> {
  yield ctx.on('agent/request-error', ({ agent, failure }, next) => listener(agent, failure, next), options)
  yield ctx.on('agent/request-finish', ({ agent, reason }, next) => listener(agent, reason.failure, next), options)
}

export function abortOf({ reason }: AbortSignal): Abort {
  if (reason?.kind === 'disposed') return 'disposed'
  return reason?.kind === 'hook' && reason.reason === 'deepseek-account/signed-out' ? 'signedOut' : 'stopped'
}
