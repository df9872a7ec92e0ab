import type { PauseView, TaskView } from '../../generated/types.ts'
import { useOutage, useText } from '../services.ts'
import { clip, formatTime } from '../text/format.ts'
import type { Text } from '../text/index.ts'
import { Note, Warnings } from '../ui/Note.tsx'
import { Bar } from './Bar.tsx'
import { Call } from './Call.tsx'
import { ChoiceSwitch } from './ChoiceSwitch.tsx'
import { JobsNote } from './JobsNote.tsx'
import { PauseActions } from './PauseActions.tsx'
import { AnswerNotes, CauseNotes, TimerNote } from './PauseNotes.tsx'
import { useTrouble } from './use-trouble.ts'
import { WaitingFor } from './WaitingFor.tsx'

export function PauseBar({ task, pause }: { task: TaskView; pause: PauseView }) {
  const text = useText()
  const outage = useOutage()
  const trouble = useTrouble(task.sessionId)

  return (
    <Bar
      status={task.phase === 'paused' ? 'paused' : 'pausing'}
      subtitle={text.bar.since(reasonFor(text, task, pause), formatTime(text, pause.since))}
      actions={<PauseActions task={task} pause={pause} />}
    >
      <Warnings sentences={[outage, ...trouble]} />
      <CauseNotes pause={pause} />
      <TimerNote pause={pause} />
      {task.waitingFor.length > 0 && <WaitingFor task={task} />}
      {task.calls.length > 1 && <Note>{text.calls.due(task.calls.length)}</Note>}
      {task.calls.length + task.frozenCalls.length > 0 && (
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls, and frozen calls have no control
        <ul className="tc-calls" tabIndex={task.calls.length > 0 ? undefined : 0}>
          {task.frozenCalls.map(({ call, expiresAt }) => <Call key={call.key} call={{ ...call, expiresAt }} />)}
          {task.calls.map((call) => (
            <Call key={call.key} call={call}><ChoiceSwitch sessionId={task.sessionId} call={call} /></Call>
          ))}
        </ul>
      )}
      {task.calls.some(({ interrupted }) => interrupted) && <Note icon="warning">{text.calls.unknownOutcome}</Note>}
      {pause.redirecting && <Note>{text.bar.redirecting}</Note>}
      {pause.restarted && <Note>{text.bar.restarted}</Note>}
      {task.awaitsUser && <Note>{text.bar.awaitsUser}</Note>}
      <AnswerNotes answers={task.answers} />
      {task.waitingMessages > 0 && <Note>{text.bar.waitingMessages(task.waitingMessages)}</Note>}
      <JobsNote task={task} />
      {pause.safeToClose && <Note icon="check">{text.bar.safeToClose}</Note>}
    </Bar>
  )
}

function reasonFor(text: Text, task: TaskView, { cause, detail, owner, strength }: PauseView): string {
  if (cause === 'breakpoint') return text.bar.withDetail(text.causes.breakpoint.name, clip(detail, 40))
  if (cause !== 'user') return text.causes[cause].name
  return owner === task.sessionId ? text.modes[strength].name : text.bar.withParent
}
