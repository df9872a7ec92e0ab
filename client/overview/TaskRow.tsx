import { memo } from 'react'
import { TimerNote } from '../bar/PauseNotes.tsx'
import { RetryProgress } from '../bar/RetryBar.tsx'
import { useTrouble } from '../bar/use-trouble.ts'
import { WaitingFor } from '../bar/WaitingFor.tsx'
import { Controls } from '../controls/Controls.tsx'
import { taskActions } from '../link/task-actions.ts'
import { useServices, useText, useTitle } from '../services.ts'
import { statusOf } from '../status.ts'
import { clip, formatTime } from '../text/format.ts'
import { Button } from '../ui/Button.tsx'
import { Warnings } from '../ui/Note.tsx'
import { JobRow } from './JobRow.tsx'
import type { Row } from './listing.ts'

const INDENT_PX = 20
const DEEPEST_INDENT = 3

export const TaskRow = memo(function TaskRow({ task, depth, onOpen }: Row & { onOpen: (sessionId: string) => void }) {
  const text = useText()
  const { sessionId, pause, calls, retry, failure, cancelled } = task
  const title = useTitle(sessionId)
  const trouble = useTrouble(sessionId)
  const { dismiss } = taskActions(useServices().link, sessionId)
  const status = statusOf(task)
  // A task's view has its subagents' jobs too.
  const jobs = depth === 0 ? [...task.jobs, ...task.finishedJobs] : []
  const facts = [
    task.parentId !== null && text.overview.subagent,
    pause ? text.bar.since(text.phase[status], formatTime(text, pause.since)) : text.phase[status],
    pause && pause.cause !== 'user' && pause.owner === sessionId && text.causes[pause.cause].name,
    calls.length > 0 && text.calls.due(calls.length),
    cancelled && cancelled.killed.length > 0 && text.cancelled.killed(cancelled.killed.length),
  ]

  return (
    <li
      className="tc-row"
      data-status={status}
      data-nested={depth > 0}
      style={{ marginLeft: Math.min(depth, DEEPEST_INDENT) * INDENT_PX }}
    >
      <span className="tc-row-mark" />
      <div className="tc-row-text">
        <button type="button" className="tc-row-title tc-one-line" onClick={() => onOpen(sessionId)}>{title}</button>
        <p className="tc-hint">{facts.filter(Boolean).join(' · ')}</p>
        {task.waitingFor.length > 0 && <div className="tc-hint"><WaitingFor task={task} /></div>}
        {failure && <p className="tc-hint">{clip(failure, 300)}</p>}
        {retry && !pause && <p className="tc-hint"><RetryProgress retry={retry} /></p>}
        {pause?.resumesAt && pause.owner === sessionId && <TimerNote resumesAt={pause.resumesAt} calls={calls} />}
        <Warnings sentences={trouble} />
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
