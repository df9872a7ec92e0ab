// Reads the end of a session's log, which is needed only when a stored record is taken up.
import type { LogTail } from '../../generated/LogTail.ts'
import type { Session, SessionEvent } from './types.ts'

/** The codes of results that DSH wrote in place of a call's own. */
const STAND_INS = new Set(['TOOL_OUTCOME_UNKNOWN', 'TOOL_NOT_STARTED', 'ABORTED', 'ABORTED_BEFORE_DISPATCH'])

/** Reads back to the start of the turn that was open at `since`. */
export function readLogTail(session: Session, since: number): LogTail {
  const tail: LogTail = { deliveredMessages: [], finishedCalls: [], answeredTurnAt: null }
  let hasAnswer = false
  for (const event of newestFirst(session)) {
    if (event.type === 'user/message') tail.deliveredMessages.push(event.data.id)
    if (event.type === 'assistant/message') hasAnswer = true
    if (event.type === 'tool/result' && !hasAnswer && !STAND_INS.has(event.data.error?.code ?? '')) {
      tail.finishedCalls.push(event.data.message.source.callId.toWellFormed())
    }
    if (event.type !== 'turn/start') continue
    if (hasAnswer) tail.answeredTurnAt ??= event.time
    if (event.time <= since) break
  }
  return tail
}

function* newestFirst(session: Session): Iterable<SessionEvent> {
  const events = session.eventAt ? undefined : session.events
  for (let seq = session.seq - 1; seq >= 0; seq--) {
    const event = events ? events[seq] : session.eventAt?.(seq)
    if (event) yield event
  }
}
