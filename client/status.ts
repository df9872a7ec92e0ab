import type { Phase } from '../generated/Phase.ts'
import type { TaskView } from '../generated/TaskView.ts'

/** The phase, or for an idle task, how it ended. */
export type Status = Phase | 'cancelled' | 'failed'

export function statusOf({ phase, failure, cancelled }: TaskView): Status {
  if (phase !== 'idle') return phase
  if (failure !== null) return 'failed'
  return cancelled ? 'cancelled' : 'idle'
}
