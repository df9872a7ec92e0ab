import type { PauseView, TaskView } from '../../generated/types.ts'
import { taskActions } from '../link/task-actions.ts'
import { useOutage, useServices, useText } from '../services.ts'
import { Button } from '../ui/Button.tsx'
import { Icon } from '../ui/Icon.tsx'

interface PauseActionsProps {
  task: TaskView
  pause: PauseView
}

export function PauseActions({ task: { sessionId, phase, can, calls }, pause }: PauseActionsProps) {
  const text = useText().bar
  const { link, sessions } = useServices()
  const outage = useOutage()
  const actions = taskActions(link, sessionId)
  const isPaused = phase === 'paused'
  const isUndo = !isPaused && pause.cause === 'user'
  return (
    <>
      {!isPaused && pause.strength !== 'force' && (
        <Button isEnabled={can.pause && !outage} onPress={() => actions.pause({ mode: 'force' })}>{text.stopNow}</Button>
      )}
      {/* It stays through its step, so that the focus and the pointer are still on it for the next. */}
      {can.resume && (isPaused || pause.cause === 'step') && (
        <Button title={text.stepHint} isEnabled={isPaused && !outage} onPress={() => actions.step(calls)}>
          {text.step}
        </Button>
      )}
      {can.resume && (
        <Button look={isUndo ? 'plain' : 'primary'} isEnabled={!outage} onPress={() => actions.resume(calls)}>
          {!isUndo && <Icon name="resume" />}
          {isUndo ? text.undo : text.resume}
        </Button>
      )}
      {pause.owner !== sessionId && <Button onPress={() => sessions.open(pause.owner)}>{text.openParent}</Button>}
    </>
  )
}
