import { memo } from 'react'
import { Controls } from '../controls/Controls.tsx'
import { taskActions } from '../link/task-actions.ts'
import { useServices, useText, useTitle } from '../services.ts'
import { statusOf } from '../status.ts'
import { Button } from '../ui/Button.tsx'
import { JobRow } from './JobRow.tsx'
import type { Row } from './listing.ts'
import { TaskFacts } from './TaskFacts.tsx'

const INDENT_PX = 20
const DEEPEST_INDENT = 3

export const TaskRow = memo(function TaskRow({ task, depth, onOpen }: Row & { onOpen: (sessionId: string) => void }) {
  const text = useText()
  const { sessionId } = task
  const title = useTitle(sessionId)
  const { dismiss } = taskActions(useServices().link, sessionId)
  const status = statusOf(task)
  // A task's view has its subagents' jobs too.
  const jobs = depth === 0 ? [...task.jobs, ...task.finishedJobs] : []

  return (
    <li
      className="tc-row"
      data-status={status}
      data-nested={depth > 0}
      style={{ marginLeft: Math.min(depth, DEEPEST_INDENT) * INDENT_PX }}
    >
      <span className="tc-row-mark" />
      <div className="tc-row-text">
        <Button look="title" onPress={() => onOpen(sessionId)}>{title}</Button>
        <TaskFacts task={task} />
      </div>
      {status === 'failed'
        ? <Button onPress={dismiss}>{text.dismiss}</Button>
        : <Controls sessionId={sessionId} task={task} label={title} />}
      {jobs.length > 0 && (
        <ul className="tc-jobs" aria-label={text.jobs.label}>
          {jobs.map((job) => <JobRow key={`${job.id} ${job.startedAt}`} sessionId={sessionId} job={job} />)}
        </ul>
      )}
    </li>
  )
})
