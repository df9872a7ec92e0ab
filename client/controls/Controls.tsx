import type { TaskView } from '../../generated/types.ts'
import { taskActions } from '../link/task-actions.ts'
import { useOutage, useServices, useText } from '../services.ts'
import { isUndecided } from '../status.ts'
import { IconButton } from '../ui/Button.tsx'
import { useMenu } from '../ui/use-menu.ts'
import { PauseMenu } from './PauseMenu.tsx'
import { ResumeMenu } from './ResumeMenu.tsx'
import { SHORTCUT } from './shortcut.ts'

const NOTHING = { pause: false, resume: false, cancel: false }

interface ControlsProps {
  sessionId: string
  task: TaskView | undefined
  /** Names the group for screen readers. */
  label: string
  hasShortcut?: boolean
}

/** Pause with its menu, Resume and Cancel. */
export function Controls({ sessionId, task, label, hasShortcut = false }: ControlsProps) {
  const text = useText().controls
  const outage = useOutage()
  const actions = taskActions(useServices().link, sessionId)
  const can = task && !outage ? task.can : NOTHING
  const calls = task?.calls ?? []
  const isChoiceDue = can.resume && calls.some(isUndecided)
  const pauseMenu = useMenu(!outage)
  const resumeMenu = useMenu(isChoiceDue)
  const toggle = task?.pause ? 'resume' : 'pause'

  function propsOf(control: keyof typeof NOTHING) {
    const isToggle = hasShortcut && control === toggle
    return {
      'icon': control,
      'label': text[control],
      'isEnabled': can[control],
      'title': outage ?? (isToggle ? text.withShortcut(text[control], SHORTCUT) : text[control]),
      'aria-keyshortcuts': isToggle ? SHORTCUT : undefined,
      'data-control': control,
    }
  }

  return (
    <fieldset className="tc-root tc-controls" aria-label={label} data-phase={task?.phase ?? 'idle'}>
      <IconButton {...propsOf('pause')} onPress={() => actions.pause()} />
      <IconButton icon="chevron" label={text.modes} isEnabled={!outage} data-control="modes" {...pauseMenu.trigger} />
      <IconButton {...propsOf('resume')} {...(isChoiceDue ? resumeMenu.trigger : { onPress: () => actions.resume() })} />
      <IconButton {...propsOf('cancel')} onPress={() => actions.cancel()} />
      {pauseMenu.anchor && (
        <PauseMenu anchor={pauseMenu.anchor} sessionId={sessionId} task={task} onClose={pauseMenu.close} />
      )}
      {resumeMenu.anchor && (
        <ResumeMenu
          anchor={resumeMenu.anchor}
          calls={calls}
          onResume={(choice) => actions.resume(calls, choice)}
          onStep={() => actions.step(calls)}
          onClose={resumeMenu.close}
        />
      )}
    </fieldset>
  )
}
