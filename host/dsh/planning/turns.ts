// Reads a session's last turns as text.
import type { Turn, TurnLine } from '../../../generated/types.ts'
import { newestFirst } from '../log.ts'
import type { Block, Session, SessionEvent } from '../types.ts'

const CALL_LIMIT = 200

/** The turns that have ended, from `last` back to where `chars` characters have been read. Newest first. */
export function readTurns(session: Session, last: number | null, chars: number, withOpen: boolean): Turn[] {
  const turns: Turn[] = withOpen ? [{ number: 0, endedAt: 0, reason: 'open', lines: [] }] : []
  let room = chars
  for (const event of newestFirst(session)) {
    if (event.type === 'turn/end') {
      const { turn: number, reason } = event.data as typeof event.data & { turn: number }
      if (room <= 0) break
      if (number <= (last ?? number)) turns.push({ number, endedAt: event.time, reason: reason.kind, lines: [] })
    }
    // Past the limit only the prompt is still looked for, which a digest begins with.
    const turn = room > 0 || event.type === 'user/message' ? turns.at(-1) : undefined
    for (const line of turn ? linesOf(event).toReversed() : []) {
      turn?.lines.push(line)
      room -= Object.values(line).join('').length
    }
  }
  return turns.map((turn) => ({ ...turn, lines: turn.lines.toReversed() }))
}

function linesOf(event: SessionEvent): TurnLine[] {
  if (event.type === 'user/message' && event.data.source.kind === 'user')
    return [{ prompt: textOf(event.data.content) }]
  if (event.type !== 'assistant/message') return []
  const { content } = event.data.message
  const answer = textOf(content)
  const calls = content
    .filter(({ type }) => type === 'tool-call')
    .map((block) => ({ call: `${block.name} ${block.arguments?.slice(0, CALL_LIMIT)}` }))
  return answer ? [{ answer }, ...calls] : calls
}

function textOf(content: Block[]): string {
  const texts = content.filter(({ type }) => type === 'text').map(({ text }) => text)
  return texts.join('\n').trim()
}
