// Moves messages within an agent's inbox.
import type { Mail, Queue } from '../../generated/types.ts'
import { fromMail } from './messages.ts'
import type { Agent, Message } from './types.ts'

export function findQueued(
  { inbox }: Agent,
  id: string,
): { message: Message; queue: Queue; index: number } | undefined {
  for (const [queue, messages] of [
    ['next-step', inbox.nextStep],
    ['next-turn', inbox.nextTurn],
  ] as const) {
    const index = messages.findLastIndex((message) => message.id === id)
    const message = messages[index]
    if (message) return { message, queue, index }
  }
  return undefined
}

/** The id of the message that `place` is moving. The addon knows of that move, and must not take it for news. */
export let placing: string | undefined

export function place(agent: Agent, mail: Mail, index: number): void {
  const message = findQueued(agent, mail.id)?.message ?? fromMail(agent, mail)
  placing = mail.id
  try {
    agent.inbox.remove(mail.id)
    agent.inbox.splice(mail.queue, index, 0, [message])
  } finally {
    placing = undefined
  }
}

/** Starts a turn with `message`, ahead of whatever is queued. The agent is idle, or its turn is aborted. */
export function lead(agent: Agent, message: Message): void {
  try {
    // An idle agent would take the head of the queue at once. During maintenance, the wake-up waits.
    void agent.runMaintenance(async () => {})
  } catch {
    // The agent is busy, which makes the wake-up wait just the same.
  }
  agent.inbox.remove(message.id)
  agent.followup(message)
  if (agent.inbox.nextTurn[0]?.id === message.id) return
  agent.inbox.remove(message.id)
  agent.inbox.splice('next-turn', 0, 0, [message])
}

/** Takes a queued message for the step that is about to start, after those that came for this step before it. */
export function takeForStep(agent: Agent, id: string): Message[] {
  const queued = findQueued(agent, id)
  if (!queued) return []
  const taken = agent.inbox.splice('next-step', 0, agent.inbox.nextStep.length, [])
  return agent.inbox.remove(id) ? [...taken, queued.message] : taken
}
