// Reports the steps of a turn as DSH logs them.
import type { HostEvent } from '../../generated/HostEvent.ts'
import type { Context, Disposer, SessionEvent } from '../dsh/types.ts'
import type { Link } from '../link.ts'

export function* followLog(ctx: Context, link: Link): Iterable<Disposer> {
  yield ctx.on('session/event', (session, logged) => {
    const event = translate(logged)
    if (event) link.tellFromLog(session.id, event)
  })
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
    case 'assistant/message': {
      const blocks = event.data.message.content.filter((block) => block.type === 'tool-call')
      const calls = blocks.map(({ id = '', name = '', arguments: json = '' }) => ({
        callId: id.toWellFormed(),
        name: name.toWellFormed(),
        arguments: json.toWellFormed(),
      }))
      return { replied: { calls } }
    }
    default:
      return undefined
  }
}
