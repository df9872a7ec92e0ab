import type { SessionSlotProps } from '../dsh/context.ts'
import { useTask, useText } from '../services.ts'
import { Controls } from './Controls.tsx'

/** The controls of the open session. */
export function ComposerControls({ sessionId }: SessionSlotProps) {
  const label = useText().controls.group
  return <Controls key={sessionId} sessionId={sessionId} task={useTask(sessionId)} label={label} hasShortcut />
}
