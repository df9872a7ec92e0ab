// What was said in a session, as text.
import type { Said, SaidPage } from '../../../generated/types.ts'
import { type Log, newestFirst } from '../log.ts'
import type { Block, SessionEvent } from '../types.ts'

const PAGE_SIZE = 64
const CALL_LIMIT = 200

export function readSaid(log: Log, before: number | null): SaidPage {
  const page: Said[] = []
  for (const event of newestFirst(log, before ?? undefined)) {
    const said = saidIn(event)
    if (said && page.push(said) === PAGE_SIZE) return { newestFirst: page, older: event.seq }
  }
  return { newestFirst: page, older: null }
}

function saidIn(event: SessionEvent): Said | undefined {
  if (event.type === 'turn/end') {
    return { turnEnd: { number: event.data.turn, endedAt: event.time, reason: event.data.reason.kind } }
  }
  if (event.type === 'user/message' && event.data.source.kind === 'user') return { prompt: textOf(event.data.content) }
  if (event.type !== 'assistant/message') return undefined
  const { content } = event.data.message
  const calls = content
    .filter(({ type }) => type === 'tool-call')
    .map((block) => `${block.name} ${block.arguments?.slice(0, CALL_LIMIT)}`)
  return { answer: { text: textOf(content), calls } }
}

function textOf(content: Block[]): string {
  const texts = content.filter(({ type }) => type === 'text').map(({ text }) => text)
  return texts.join('\n').trim()
}
