import type { Notice, NoticeEvent, Snapshot } from '../../generated/types.ts'
import { clip } from '../text/format.ts'
import type { Text } from '../text/index.ts'

type Seen = Pick<Snapshot, 'now' | 'tasks' | 'notices'>

export const NOTHING_SEEN: Seen = { now: 0, tasks: [], notices: [] }

/** The host's notices that have come up between two snapshots. */
export function noticesBetween(before: Seen, after: Snapshot): Notice[] {
  const earlier = new Set(before.notices.map((notice) => JSON.stringify(notice)))
  const wasListed = new Set(before.tasks.map(({ sessionId }) => sessionId))
  // An old task can enter the list too: the host reads stored ones late, and cuts a long list.
  const isOld = ({ sessionId, event }: Notice) => 'at' in event && event.at < before.now && !wasListed.has(sessionId)
  return after.notices.filter((notice) => !earlier.has(JSON.stringify(notice)) && !isOld(notice))
}

/** The same in every tab. */
export function keyOf({ sessionId, event }: Notice, { version }: Snapshot): string {
  return `${sessionId} ${event.kind} ${'at' in event ? event.at : version}`
}

export function sentenceFor(text: Text, event: NoticeEvent): string {
  switch (event.kind) {
    case 'paused': {
      const why = event.cause === 'user' ? text.phase.paused : text.causes[event.cause].name
      return `${text.notices.paused(why)}\n${clip(event.detail, 200)}`.trim()
    }
    case 'recovered':
      return text.notices.recovered
    case 'failed':
      return text.notices.failed(clip(event.detail, 200))
  }
}
