// Reads a session's log. Only taking up a stored record or a live agent needs more than the event at hand.
import type { Ending } from '../../generated/Ending.ts'
import type { LogTail } from '../../generated/LogTail.ts'
import type { Mail } from '../../generated/Mail.ts'
import type { ToolCall } from '../../generated/ToolCall.ts'
import { toMail } from './messages.ts'
import type { Answer, Session, SessionEvent, TurnEnd } from './types.ts'

/** The codes of results that DSH wrote in place of a call's own, and whether the call had started. */
const STAND_INS = new Map([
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

/** Tokens read from the provider's cache are left out: they are the same history again at every step. */
export function tokensOf({ usage }: Answer): number {
  return (
    Math.max(0, Math.round((usage?.inputTokens ?? 0) + (usage?.cacheWriteTokens ?? 0) + (usage?.outputTokens ?? 0))) ||
    0
  )
}

/** Reads back to the start of the turn that was open at `since`. */
export function readLogTail(session: Session, since: number): LogTail {
  const tail: LogTail = {
    deliveredMessages: [],
    finishedCalls: [],
    openCalls: [],
    answers: [],
    answeredTurnAt: null,
    ending: 'byItself',
    lastActivityAt: 0,
    lastResultAt: 0,
  }
  const hadStarted = new Map<string, boolean>()
  let isLastTurn = true
  for (const event of newestFirst(session)) {
    const isLastStep = tail.answers.length === 0
    if (event.type === 'turn/end' && isLastTurn) {
      tail.ending = endingOf(event.data)
      tail.lastActivityAt = event.time
    } else if (event.type === 'user/message') {
      tail.deliveredMessages.push(event.data.id)
    } else if (event.type === 'tool/result') {
      const callId = event.data.message.source.callId.toWellFormed()
      const standIn = STAND_INS.get(event.data.error?.code ?? '')
      if (standIn === undefined) tail.lastResultAt ||= event.time
      if (isLastStep && standIn === undefined) tail.finishedCalls.push(callId)
      else if (isLastStep && standIn !== undefined) hadStarted.set(callId, standIn)
    } else if (event.type === 'assistant/message') {
      const open = isLastStep && isLastTurn ? callsOf(event.data).filter(({ callId }) => hadStarted.has(callId)) : []
      for (const call of open) tail.openCalls.push([call, hadStarted.get(call.callId) === true])
      tail.answers.push([event.time, tokensOf(event.data)])
    } else if (event.type === 'turn/start') {
      isLastTurn = false
      if (!isLastStep) tail.answeredTurnAt ??= event.time
      if (event.time <= since) break
    }
  }
  return tail
}

/** Where the last turn of a live agent stands: its prompt, and the calls that have no result yet. */
export function readLastTurn(session: Session): {
  prompt: Mail | null
  openCalls: [ToolCall, boolean][]
  ending: Ending
} {
  const progress = new Map<string, 'started' | 'finished'>()
  let prompt: Mail | null = null
  let openCalls: [ToolCall, boolean][] | undefined
  for (const event of newestFirst(session)) {
    if (event.type === 'turn/start') break
    if (event.type === 'turn/end') return { prompt: null, openCalls: [], ending: endingOf(event.data) }
    if (event.type === 'tool/result') progress.set(event.data.message.source.callId, 'finished')
    if (event.type === 'tool/call' && !progress.has(event.data.callId)) progress.set(event.data.callId, 'started')
    if (event.type === 'user/message' && event.data.source.kind === 'user') prompt = toMail(event.data, 'next-turn')
    if (event.type === 'assistant/message') {
      const open = callsOf(event.data).filter(({ callId }) => progress.get(callId) !== 'finished')
      openCalls ??= open.map((call) => [call, progress.has(call.callId)])
    }
  }
  return { prompt, openCalls: openCalls ?? [], ending: 'cutShort' }
}

function endingOf({ reason }: TurnEnd): Ending {
  if (reason.kind === 'aborted') return reason.reason?.kind === 'disposed' ? 'cutShort' : 'stopped'
  return reason.kind === 'interrupted' ? 'cutShort' : 'byItself'
}

export function* newestFirst(session: Session): Iterable<SessionEvent> {
  const events = session.eventAt ? undefined : session.events
  for (let seq = session.seq - 1; seq >= 0; seq--) {
    const event = events ? events[seq] : session.eventAt?.(seq)
    if (event) yield event
  }
}
