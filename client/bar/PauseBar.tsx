import { useState } from 'react'
import type { Choice } from '../../generated/Choice.ts'
import type { PauseView } from '../../generated/PauseView.ts'
import type { PendingCall } from '../../generated/PendingCall.ts'
import type { TaskView } from '../../generated/TaskView.ts'
import { taskActions } from '../link/task-actions.ts'
import { useOutage, useServices, useText } from '../services.ts'
import { formatTime } from '../text/format.ts'
import type { Text } from '../text/index.ts'
import { Button } from '../ui/Button.tsx'
import { Icon } from '../ui/Icon.tsx'
import { Note, Warnings } from '../ui/Note.tsx'
import { Bar } from './Bar.tsx'
import { Call } from './Call.tsx'
import { ChoiceSwitch } from './ChoiceSwitch.tsx'
import { JobsNote } from './JobsNote.tsx'
import { useTrouble } from './use-trouble.ts'
import { WaitingFor } from './WaitingFor.tsx'

export function PauseBar({ task, pause }: { task: TaskView; pause: PauseView }) {
  const text = useText()
  const { link, sessions } = useServices()
  const outage = useOutage()
  const trouble = useTrouble(task.sessionId)
  const [choices, setChoices] = useState<ReadonlyMap<string, Choice>>(new Map())
  const choiceFor = ({ key }: PendingCall) => choices.get(key) ?? 'rerun'
  const actions = taskActions(link, task.sessionId)
  const isPaused = task.phase === 'paused'

  const buttons = (
    <>
      {!isPaused && pause.strength !== 'force' && (
        <Button isEnabled={task.can.pause && !outage} onPress={() => actions.pause({ mode: 'force' })}>
          {text.bar.stopNow}
        </Button>
      )}
      {task.can.resume && (
        <Button
          look={isPaused ? 'primary' : 'plain'}
          isEnabled={!outage}
          onPress={() => actions.resume(task.calls, choiceFor)}
        >
          {isPaused && <Icon name="resume" />}
          {isPaused ? text.bar.resume : text.bar.undo}
        </Button>
      )}
      {pause.owner !== task.sessionId && (
        <Button onPress={() => sessions.open(pause.owner)}>{text.bar.openParent}</Button>
      )}
    </>
  )

  return (
    <Bar
      status={isPaused ? 'paused' : 'pausing'}
      subtitle={text.bar.since(reasonFor(text, task, pause), formatTime(text, pause.since))}
      actions={buttons}
    >
      <Warnings sentences={[outage, ...trouble]} />
      {task.waitingFor.length > 0 && <WaitingFor task={task} />}
      {task.calls.length > 1 && <Note>{text.calls.due(task.calls.length)}</Note>}
      {task.calls.length > 0 && (
        <ul className="tc-calls">
          {task.calls.map((call) => (
            <Call key={call.key} call={call}>
              <ChoiceSwitch
                call={call}
                choice={choiceFor(call)}
                onChange={(choice) => setChoices(new Map(choices).set(call.key, choice))}
              />
            </Call>
          ))}
        </ul>
      )}
      {task.calls.some(({ interrupted }) => interrupted) && <Note icon="warning">{text.calls.unknownOutcome}</Note>}
      {pause.redirecting && <Note>{text.bar.redirecting}</Note>}
      {pause.restarted && <Note>{text.bar.restarted}</Note>}
      {task.awaitsUser && <Note>{text.bar.awaitsUser}</Note>}
      {task.waitingMessages > 0 && <Note>{text.bar.waitingMessages(task.waitingMessages)}</Note>}
      <JobsNote jobs={task.jobs} />
      {pause.safeToClose && <Note icon="check">{text.bar.safeToClose}</Note>}
    </Bar>
  )
}

function reasonFor(text: Text, task: TaskView, { cause, owner, strength }: PauseView): string {
  if (cause !== 'user') return text.causes[cause].name
  return owner === task.sessionId ? text.modes[strength].name : text.bar.withParent
}
