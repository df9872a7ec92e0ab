import type { TaskView } from '../../generated/types.ts'
import { TimerNote } from '../bar/PauseNotes.tsx'
import { RetryProgress } from '../bar/RetryBar.tsx'
import { useTrouble } from '../bar/use-trouble.ts'
import { WaitingFor } from '../bar/WaitingFor.tsx'
import { useText } from '../services.ts'
import { isUndecided, statusOf } from '../status.ts'
import { clip, formatTime, joinFacts } from '../text/format.ts'
import { Warnings } from '../ui/Note.tsx'

/** How a task stands, in the few lines below its title. */
export function TaskFacts({ task }: { task: TaskView }) {
  const text = useText()
  const { sessionId, pause, calls, retry, failure, cancelled } = task
  const trouble = useTrouble(sessionId)
  const phase = text.phase[statusOf(task)]
  const undecided = calls.filter(isUndecided).length
  const facts = joinFacts(
    task.parentId !== null && text.overview.subagent,
    pause ? text.bar.since(phase, formatTime(text, pause.since)) : phase,
    pause && pause.cause !== 'user' && pause.owner === sessionId && text.causes[pause.cause].name,
    undecided > 0 && text.calls.due(undecided),
    cancelled && cancelled.killed.length > 0 && text.cancelled.killed(cancelled.killed.length),
  )

  return (
    <>
      <p className="tc-hint">{facts}</p>
      {task.waitingFor.length > 0 && <div className="tc-hint"><WaitingFor task={task} /></div>}
      {failure && <p className="tc-hint">{clip(failure, 300)}</p>}
      {retry && !pause && <p className="tc-hint"><RetryProgress retry={retry} /></p>}
      {pause?.owner === sessionId && <TimerNote pause={pause} />}
      <Warnings sentences={trouble} />
    </>
  )
}
