import type { Snapshot, TaskView } from '../../generated/types.ts'
import { clip } from '../text/format.ts'
import type { Text } from '../text/index.ts'

export interface TaskEvent {
  task: TaskView
  /** The same in every tab. */
  key: string
  sentence: string
}

/** What has happened by itself between two snapshots. */
export function eventsBetween(text: Text, before: Pick<Snapshot, 'now' | 'tasks'>, after: Snapshot): TaskEvent[] {
  const earlier = new Map(before.tasks.map((task) => [task.sessionId, task]))

  return after.tasks.filter(({ parentId }) => parentId === null).flatMap((task) => {
    const { sessionId, phase, pause, recoveredAt, failure } = task
    const was = earlier.get(sessionId)
    // An old task can enter the list too: the host reads stored ones late, and cuts a long list.
    const isNews = (at: number) => was !== undefined || at >= before.now
    const events: TaskEvent[] = []
    const add = (key: string, sentence: string) => events.push({ task, key: `${sessionId} ${key}`, sentence })

    if (phase === 'paused' && pause && pause.cause !== 'user' && pause.cause !== 'step' && isNews(pause.since)) {
      const isKnown = was?.phase === 'paused' && was.pause?.since === pause.since && was.pause.cause === pause.cause
      const why = text.notices.paused(text.causes[pause.cause].name)
      if (!isKnown) add(`paused ${pause.since}`, `${why}\n${clip(pause.detail, 200)}`.trim())
    }
    if (recoveredAt !== null && recoveredAt !== was?.recoveredAt && isNews(recoveredAt)) {
      add(`recovered ${recoveredAt}`, text.notices.recovered)
    }
    if (failure !== null && failure !== was?.failure) {
      add(`failed ${after.version}`, text.notices.failed(clip(failure, 200)))
    }
    return events
  })
}
