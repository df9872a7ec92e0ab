import { useEffect, useState } from 'react'
import { createPortal } from 'react-dom'
import { ComposerControls } from '../controls/ComposerControls.tsx'
import { toggleButtonNear } from '../controls/shortcut.ts'
import type { SessionSlotProps } from '../dsh/context.ts'
import { composerAreaOf, useHiddenBusyLine, useSeatAbovePanel } from '../dsh/conversation.ts'
import { useServices, useTask, useText } from '../services.ts'
import { statusOf } from '../status.ts'
import { useFocusRescue } from '../ui/use-focus-rescue.ts'
import { CancelBar } from './CancelBar.tsx'
import { LimitsNote } from './LimitsNote.tsx'
import { PauseBar } from './PauseBar.tsx'
import { RetryBar } from './RetryBar.tsx'
import { TroubleBar } from './TroubleBar.tsx'

/** The place above the input. While a panel hides the input, the bar and the controls move above that panel. */
export function Dock({ sessionId }: SessionSlotProps) {
  const { link } = useServices()
  const text = useText()
  const task = useTask(sessionId)
  const [dock, setDock] = useState<HTMLElement | null>(null)
  const seat = useSeatAbovePanel(dock)

  useEffect(() => link.watch(sessionId), [link, sessionId])
  useHiddenBusyLine(dock, task?.phase === 'paused')
  useFocusRescue(composerAreaOf(dock), focusToggle)

  const content = (
    <div key={sessionId} className="tc-root tc-dock">
      <output className="tc-unseen">{task && text.phase[statusOf(task)]}</output>
      {task?.pause ? <PauseBar task={task} pause={task.pause} />
        : task?.retry ? <RetryBar task={task} retry={task.retry} />
        : task?.cancelled ? <CancelBar task={task} report={task.cancelled} />
        : <TroubleBar sessionId={sessionId} />}
      {task?.limits && (
        <section className="tc-limits-line" aria-label={text.limits.label}>
          <LimitsNote sessionId={sessionId} limits={task.limits} />
        </section>
      )}
      {seat && <ComposerControls sessionId={sessionId} />}
    </div>
  )
  return <div ref={setDock} className="tc-dock">{seat ? createPortal(content, seat) : content}</div>
}

function focusToggle(area: HTMLElement): void {
  toggleButtonNear(area)?.focus()
}
