// Reads a session's log. Only taking up a stored record or a live agent needs more than the event at hand.
import type { Ending, LogTail, Mail, Tokens, ToolCall } from '../../generated/types.ts'
import { toMail } from './messages.ts'
import type { Answer, Session, SessionEvent, TurnEnd } from './types.ts'

/** The codes of results that DSH wrote in place of a call's own, and whether the call had started. */
const STAND_INS = new Map<string | undefined, boolean>([
  ['TOOL_OUTCOME_UNKNOWN', true],
  ['ABORTED', true],
  ['TOOL_NOT_STARTED', false],
  ['ABORTED_BEFORE_DISPATCH', false],
])

export function callsOf({ message }: Answer): ToolCall[] {
  return message.content
    .filter((block) => block.type === 'tool-call')
    .map(({ id = '', name = '', arguments: json = '' }) => ({
      callId: id.toWellFormed(),
      name: name.toWellFormed(),
      arguments: json.toWellFormed(),
    }))
}

export function tokensOf({ usage }: Answer): Tokens {
  const count = (reported?: number) => (reported && Number.isFinite(reported) ? reported : 0)
  return {
    input: count(usage?.inputTokens),
    cacheWrite: count(usage?.cacheWriteTokens),
    output: count(usage?.outputTokens),
  }
}

/** Reads back to the start of the turn that was open at `since`. */
export function readLogTail(session: Session, since: number): LogTail {
  const tail: LogTail = {
    ...readLastStep(session, since),
    deliveredMessages: [],
    answers: [],
    answeredTurnAt: null,
    ending: 'byItself',
    lastActivityAt: 0,
    lastResultAt: 0,
  }
  let isLastTurn = true
  for (const event of newestFirst(session, since)) {
    if (event.type === 'turn/end' && isLastTurn) {
      tail.ending = endingOf(event.data)
      tail.lastActivityAt = event.time
    } else if (event.type === 'user/message') {
      tail.deliveredMessages.push(event.data.id)
    } else if (event.type === 'tool/result' && !STAND_INS.has(event.data.error?.code)) {
      tail.lastResultAt ||= event.time
    } else if (event.type === 'assistant/message') {
      tail.answers.push([event.time, tokensOf(event.data)])
    } else if (event.type === 'turn/start') {
      const isOpen = isLastTurn && tail.lastActivityAt === 0
      isLastTurn = false
      if (isOpen || tail.answers.length > 0) tail.answeredTurnAt ??= event.time
    }
  }
  return tail
}

/** Where the last turn of a live agent stands: its prompt, and the calls that have no result yet. */
export function readLastTurn(session: Session): Pick<LogTail, 'openCalls' | 'ending'> & { prompt: Mail | null } {
  let prompt: Mail | null = null
  for (const event of newestFirst(session, Infinity)) {
    if (event.type === 'turn/end') return { prompt: null, openCalls: [], ending: endingOf(event.data) }
    if (event.type === 'user/message' && event.data.source.kind === 'user') prompt = toMail(event.data, 'next-turn')
  }
  return { prompt, openCalls: readLastStep(session, Infinity).openCalls, ending: 'cutShort' }
}

/** How far the calls of the last answer got. They are open only if no turn has started since. */
function readLastStep(session: Session, since: number): Pick<LogTail, 'finishedCalls' | 'openCalls'> {
  const finished = new Set<string>()
  const started = new Map<string, boolean>()
  let [hasEnded, isLastTurn] = [false, true]
  let calls: ToolCall[] = []
  for (const event of newestFirst(session, since)) {
    if (event.type === 'turn/end') hasEnded = true
    else if (event.type === 'turn/start') isLastTurn = false
    else if (event.type === 'tool/call' && !hasEnded) started.set(event.data.callId.toWellFormed(), true)
    else if (event.type === 'tool/result') {
      const callId = event.data.message.source.callId.toWellFormed()
      const hadStarted = hasEnded ? STAND_INS.get(event.data.error?.code) : undefined
      if (hadStarted === undefined) finished.add(callId)
      else started.set(callId, hadStarted)
    } else if (event.type === 'assistant/message') {
      if (isLastTurn) calls = callsOf(event.data)
      break
    }
  }
  const isOpen = ({ callId }: ToolCall) => (hasEnded ? started.has(callId) : !finished.has(callId))
  const openCalls = calls.filter(isOpen).map((call): [ToolCall, boolean] => [call, started.get(call.callId) === true])
  return { finishedCalls: [...finished], openCalls }
}

function endingOf({ reason }: TurnEnd): Ending {
  if (reason.kind === 'aborted') return reason.reason?.kind === 'disposed' ? 'cutShort' : 'stopped'
  return reason.kind === 'interrupted' ? 'cutShort' : 'byItself'
}

/** Ends with the start of the turn that was open at `since`. */
export function* newestFirst(session: Session, since = -Infinity): Iterable<SessionEvent> {
  const events = session.eventAt ? undefined : session.events
  for (let seq = session.seq - 1; seq >= 0; seq--) {
    const event = events ? events[seq] : session.eventAt?.(seq)
    // A compaction logs shortened copies of old results, whose call ids a model may have used again since.
    if (!event || typeof event.surfaceOp === 'object') continue
    yield event
    if (event.type === 'turn/start' && event.time <= since) return
  }
}
