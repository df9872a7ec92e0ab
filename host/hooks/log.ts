// Reports the steps of a turn as DSH logs them.
import type { HostEvent, Sign } from '../../generated/types.ts'
import { callsOf, hasSucceeded, tokensOf } from '../dsh/log.ts'
import { notePolicyChange } from '../dsh/policies.ts'
import type { Context, Disposer, Session, SessionEvent } from '../dsh/types.ts'
import type { Link } from '../link.ts'
import { EVERYWHERE } from './order.ts'

export function* followLog(ctx: Context, link: Link): Iterable<Disposer> {
  /** Of a turn that began before the plugin, some hooks have passed unseen. */
  const seenWhole = new WeakSet<Session>()

  yield ctx.on(
    'session/event',
    (session, logged) => {
      link.called('log')
      if (logged.type === 'turn/start') seenWhole.add(session)
      const sign = seenWhole.has(session) && signOf(logged)
      if (sign) link.witness(sign)
      notePolicyChange(session, logged)
      const event = translate(logged)
      if (event) link.tellFromLog(session.id, event)
    },
    EVERYWHERE,
  )
}

function signOf(event: SessionEvent): (Sign & string) | undefined {
  if (event.type === 'step/start') return 'stepLogged'
  if (event.type === 'assistant/message' || event.type === 'llm/retry') return 'requestLogged'
  // A call that is refused may never have come to a hook.
  return event.type === 'tool/result' && hasSucceeded(event.data.message) ? 'resultLogged' : undefined
}

function translate(event: SessionEvent): HostEvent | undefined {
  switch (event.type) {
    case 'turn/start':
      return 'turnStarted'
    case 'user/message':
      return { messageLogged: { id: event.data.id } }
    case 'llm/retry':
      return 'backingOff'
    case 'tool/result':
      return { resultLogged: { callId: event.data.message.source.callId.toWellFormed() } }
    case 'assistant/message':
      return { replied: { calls: callsOf(event.data), tokens: tokensOf(event.data) } }
    default:
      return undefined
  }
}
