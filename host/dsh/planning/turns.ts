// What was said in a session, as text.
import type { Said, SaidPage } from '../../../generated/types.ts'
import { type Log, newestFirst } from '../log.ts'
import { ownContent } from '../messages.ts'
import type { Block, Session, SessionEvent } from '../types.ts'

const PAGE_SIZE = 64
const CALL_LIMIT = 200

export function readSaid({ header }: Session, log: Log, before: number | null): SaidPage {
  const page: Said[] = []
  for (const event of newestFirst(log, before ?? undefined)) {
    const said = saidIn(event, header.parentSession)
    if (said && page.push(said) === PAGE_SIZE) return { newestFirst: page, older: event.seq }
  }
  return { newestFirst: page, older: null }
}

function saidIn(event: SessionEvent, parent: string | undefined): Said | undefined {
  if (event.type === 'turn/end') {
    return { turnEnd: { number: event.data.turn, endedAt: event.time, reason: event.data.reason.kind } }
  }
  if (event.type === 'user/message') {
    const { kind, senderSessionId } = event.data.source
    // Later releases give a subagent its task as a message from its parent.
    const isPrompt = kind === 'user' || (kind === 'agent-message' && parent !== undefined && senderSessionId === parent)
    return isPrompt ? { prompt: textOf(ownContent(event.data)) } : undefined
  }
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
