// A session's log as plain entries. What they mean for a task is in src/session_log.rs.
import type { Ending, LogEntry, Tokens, ToolCall } from '../../generated/types.ts'
import { toMail } from './messages.ts'
import type { Answer, Context, Message, Session, SessionEvent, TurnEnd } from './types.ts'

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

/** DSH 0.1 says it in the result's block, and later versions in the message. */
export function hasSucceeded({ isError, content }: Message): boolean {
  return !isError && !content.some((block) => block.isError)
}

export function tokensOf({ usage }: Answer): Tokens {
  const count = (reported?: number) => (reported && Number.isFinite(reported) ? reported : 0)
  return {
    input: count(usage?.inputTokens),
    cacheWrite: count(usage?.cacheWriteTokens),
    output: count(usage?.outputTokens),
  }
}

export interface Log {
  length: number
  at(seq: number): SessionEvent | undefined
}

/** Calls `read` at once, where DSH still has a way to read a log without waiting. Those are deprecated. */
export async function readLog<T>(ctx: Context, session: Session, read: (log: Log) => T): Promise<T> {
  const atHand = session.eventAt ? { length: session.seq, at: (seq: number) => session.eventAt?.(seq) } : session.events
  const log = atHand ?? (await ctx.get('sessionQuery')?.readSession(session.id))?.events
  if (!log) throw new Error('this DSH has no way to read the log of a session')
  return read(log)
}

/** Each call gives the next older entry with its time, as JSON text. */
export function entriesFromEnd(log: Log): () => string | undefined {
  const events = newestFirst(log)[Symbol.iterator]()
  return () => {
    for (let next = events.next(); !next.done; next = events.next()) {
      const entry = entryOf(next.value)
      if (entry) return JSON.stringify([next.value.time, entry])
    }
    return undefined
  }
}

function entryOf(event: SessionEvent): LogEntry | undefined {
  switch (event.type) {
    case 'turn/start':
      return 'turnStart'
    case 'user/message':
      return { message: toMail(event.data, 'next-turn') }
    case 'assistant/message':
      return { answer: { calls: callsOf(event.data), tokens: tokensOf(event.data) } }
    case 'tool/call':
      return { call: event.data.callId.toWellFormed() }
    case 'tool/result': {
      const { message, error } = event.data
      return { result: { callId: message.source.callId.toWellFormed(), standsIn: STAND_INS.get(error?.code) ?? null } }
    }
    case 'turn/end':
      return { turnEnd: endingOf(event.data) }
    default:
      return undefined
  }
}

function endingOf({ reason }: TurnEnd): Ending {
  if (reason.kind === 'aborted') return reason.reason?.kind === 'disposed' ? 'cutShort' : 'stopped'
  return reason.kind === 'interrupted' ? 'cutShort' : 'byItself'
}

export function* newestFirst(log: Log, before = log.length): Iterable<SessionEvent> {
  for (let seq = before - 1; seq >= 0; seq--) {
    const event = log.at(seq)
    // A compaction logs shortened copies of old results, whose call ids a model may have used again since.
    if (!event || typeof event.surfaceOp === 'object') continue
    yield event
  }
}
