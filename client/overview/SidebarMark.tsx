import type { SessionSlotProps } from '../dsh/context.ts'
import { useTask, useText } from '../services.ts'
import { Icon } from '../ui/Icon.tsx'

export function SidebarMark({ sessionId }: SessionSlotProps) {
  const text = useText()
  if (useTask(sessionId)?.phase !== 'paused') return null
  return (
    <span className="tc-sidebar-mark">
      <Icon name="pause" />
      <span className="tc-unseen">{text.phase.paused}</span>
    </span>
  )
}
