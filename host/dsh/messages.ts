// DSH's messages: who sent one, and the form that a session's log accepts.
import { randomUUID } from 'node:crypto'
import type { Mail, Origin, Queue } from '../../generated/types.ts'
import type { Agent, Block, Message } from './types.ts'

const OWN_NAME = 'task-control'
const TEXT_LIMIT = 2000
const NOTICE_SENDERS = new Set(['tool-jobs', 'subagent-report', 'subagent-settled', 'agent-message'])
/** From this log format on, a plugin is its own kind of source. The wrong form makes a session unloadable. */
const OWN_KINDS_FORMAT = 4

export function toMail(message: Message, queue: Queue): Mail {
  const text = ownContent(message).map((block) => block.text ?? '').join(' ')
  const origin = originOf(message)
  return {
    id: message.id,
    origin,
    queue,
    text: text.slice(0, TEXT_LIMIT).toWellFormed(),
    json: JSON.stringify(message),
  }
}

/** Without the block that DSH puts before another agent's message, to name the sender. */
export function ownContent({ source, content }: Message): Block[] {
  return source.kind === 'agent-message' && content.length > 1 ? content.slice(1) : content
}

/** The message may have been stored by another version of DSH. */
export function fromMail(agent: Agent, mail: Mail): Message {
  return fitTo(agent, JSON.parse(mail.json) as Message)
}

export function ownMessage(agent: Agent, text: string): Message {
  const source = { kind: 'plugin', plugin: OWN_NAME }
  return fitTo(agent, { id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source })
}

function fitTo(agent: Agent, message: Message): Message {
  const { kind, plugin, ...rest } = message.source
  if (kind !== 'plugin' || agent.session.header.version < OWN_KINDS_FORMAT) return message
  return { ...message, source: { ...rest, kind: `plugin:${plugin}` } }
}

function originOf({ source }: Message): Origin {
  if (source.kind === 'user') return source.rpcId === undefined ? 'prompt' : 'person'
  if (source.kind === 'goal') return 'goalRound'
  const sender = source.plugin ?? source.kind.replace(/^plugin:/, '')
  if (sender === OWN_NAME) return 'own'
  return NOTICE_SENDERS.has(sender) ? 'notice' : 'other'
}
