// Reports the steps of a turn as DSH logs them.
import type { HostEvent } from '../../generated/types.ts'
import { callsOf, tokensOf } from '../dsh/log.ts'
import type { Context, Disposer, SessionEvent } from '../dsh/types.ts'
import type { Link } from '../link.ts'
import { EVERYWHERE } from './order.ts'

export function* followLog(ctx: Context, link: Link): Iterable<Disposer> {
  yield ctx.on(
    'session/event',
    (session, logged) => {
      const event = translate(logged)
      if (event) link.tellFromLog(session.id, event)
    },
    EVERYWHERE,
  )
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
