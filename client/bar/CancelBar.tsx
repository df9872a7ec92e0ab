import type { CancelReport, TaskView } from '../../generated/types.ts'
import { taskActions } from '../link/task-actions.ts'
import { useServices, useText } from '../services.ts'
import { formatTime } from '../text/format.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Note, Warnings } from '../ui/Note.tsx'
import { Bar } from './Bar.tsx'
import { Call } from './Call.tsx'
import { JobsNote } from './JobsNote.tsx'
import { useTrouble } from './use-trouble.ts'

/** What a cancel killed and left. DSH 0.2 folds the command's own reply away. */
export function CancelBar({ task, report }: { task: TaskView; report: CancelReport }) {
  const text = useText()
  const trouble = useTrouble(task.sessionId)
  const actions = taskActions(useServices().link, task.sessionId)
  const { at, killed, stoppedSubagents, keptMessages, droppedMessages } = report
  return (
    <Bar
      status="cancelled"
      subtitle={text.cancelled.at(formatTime(text, at))}
      actions={<IconButton icon="close" label={text.dismiss} onPress={actions.dismiss} />}
    >
      <Warnings sentences={trouble} />
      {killed.length > 0 && (
        <>
          <Note icon="warning">{text.cancelled.killed(killed.length)}</Note>
          {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls, and may hold no control */}
          <ul className="tc-calls" tabIndex={0}>{killed.map((call) => <Call key={call.key} call={call} />)}</ul>
        </>
      )}
      {stoppedSubagents > 0 && <Note>{text.cancelled.subagents(stoppedSubagents)}</Note>}
      {keptMessages > 0 && (
        <Note>
          {text.cancelled.kept(keptMessages)}{' '}
          <Button look="link" onPress={() => actions.cancel({ clear: true })}>{text.cancelled.drop}</Button>
        </Note>
      )}
      {droppedMessages > 0 && <Note>{text.cancelled.dropped(droppedMessages)}</Note>}
      <JobsNote task={task} />
    </Bar>
  )
}
