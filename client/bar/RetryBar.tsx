import type { Retry, TaskView } from '../../generated/types.ts'
import { taskActions } from '../link/task-actions.ts'
import { useOutage, useServices, useText } from '../services.ts'
import { Button } from '../ui/Button.tsx'
import { Note, Warnings } from '../ui/Note.tsx'
import { Countdown } from '../ui/Ticking.tsx'
import { Bar } from './Bar.tsx'
import { useTrouble } from './use-trouble.ts'

/** A model request that DSH gave up on, and that the plugin sends again. */
export function RetryBar({ task, retry }: { task: TaskView; retry: Retry }) {
  const text = useText().retry
  const outage = useOutage()
  const trouble = useTrouble(task.sessionId)
  const { resume } = taskActions(useServices().link, task.sessionId)
  return (
    <Bar
      status="retrying"
      subtitle={<RetryProgress retry={retry} />}
      actions={<Button isEnabled={task.can.resume && !outage} onPress={() => resume()}>{text.now}</Button>}
    >
      <Warnings sentences={[outage, ...trouble]} />
      {retry.error && <Note>{retry.error}</Note>}
    </Bar>
  )
}

export function RetryProgress({ retry: { attempt, maxAttempts, at } }: { retry: Retry }) {
  const text = useText().retry
  if (at === null) return text.underWay(attempt, maxAttempts)
  return <Countdown to={at} say={(left) => text.due(attempt, maxAttempts, left)} />
}
