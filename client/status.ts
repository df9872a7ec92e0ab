import type { PendingCall, Phase, TaskView } from '../generated/types.ts'

/** The phase, or that a running task retries, or how an idle one ended. */
export type Status = Phase | 'retrying' | 'cancelled' | 'failed'

export function statusOf(task: TaskView | undefined): Status {
  if (!task) return 'idle'
  const { phase, retry, failure, cancelled } = task
  if (phase === 'running' && retry) return 'retrying'
  if (phase !== 'idle') return phase
  if (failure !== null) return 'failed'
  return cancelled ? 'cancelled' : 'idle'
}

export const isBusy = (task: TaskView | undefined) => task !== undefined && task.phase !== 'idle'

export const isUndecided = ({ choice }: PendingCall) => choice === null
