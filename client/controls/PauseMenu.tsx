import { useState } from 'react'
import type { TaskView } from '../../generated/types.ts'
import { taskActions } from '../link/task-actions.ts'
import { useLinkState, useServices, useText } from '../services.ts'
import { Menu, type MenuItem } from '../ui/Menu.tsx'
import type { FormPlace } from './CommandForm.tsx'
import { type FormName, PAUSE_FORMS } from './pause-forms.tsx'
import { isDefault, PAUSE_MODES } from './pause-modes.ts'

/** It opens while idle too, since budgets and breakpoints can be set before the task starts. */
export function PauseMenu({ task, ...place }: FormPlace & { task: TaskView | undefined }) {
  const text = useText()
  const settings = useLinkState(({ snapshot }) => snapshot?.settings)
  const actions = taskActions(useServices().link, place.sessionId)
  const [form, setForm] = useState<FormName | null>(null)
  if (form) {
    const Form = PAUSE_FORMS[form]
    return <Form {...place} />
  }

  const canPause = task?.can.pause ?? false
  // A pause that has landed can still be given an end, and can still freeze the jobs that it left running.
  const hasOwnPause = task?.pause?.owner === place.sessionId
  const canFreezeJobs = hasOwnPause && task.jobs.some(({ frozen, canFreeze }) => canFreeze && !frozen)
  const opener = (name: FormName) =>
    ({ label: `${text.forms[name].name}…`, staysOpen: true, choose: () => setForm(name) })
  const items: MenuItem[] = PAUSE_MODES.map(({ strength, options }) => ({
    label: text.modes[strength].name,
    hint: text.modes[strength].hint,
    tag: settings && isDefault(options, settings) ? text.controls.isDefault : undefined,
    isEnabled: canPause || (strength === 'freeze' && canFreezeJobs),
    choose: () => actions.pause(options),
  }))
  items.push({ ...opener('timed'), startsGroup: true, isEnabled: canPause || hasOwnPause })
  // Limits belong to the whole task.
  if (!task?.parentId) items.push(opener('budget'), opener('breakpoint'))
  if (task?.limits) items.push({ label: text.limits.clearAll, choose: actions.clearLimits })
  return <Menu anchor={place.anchor} label={text.controls.modes} items={items} onClose={place.onClose} />
}
