import type { PauseView, PendingCall } from '../../generated/types.ts'
import { useText } from '../services.ts'
import { formatTime } from '../text/format.ts'
import { Note } from '../ui/Note.tsx'
import { Countdown } from '../ui/Ticking.tsx'

/** What to do about a pause that nobody asked for, with the provider's error or the repeated call. */
export function CauseNote({ pause: { cause, detail } }: { pause: PauseView }) {
  const text = useText()
  const advice = cause === 'user' ? '' : text.causes[cause].advice
  if (!advice) return null
  return (
    <Note icon="warning">
      {advice}
      {detail && <code className="tc-code">{detail}</code>}
    </Note>
  )
}

export function TimerNote({ resumesAt, calls }: { resumesAt: number; calls: PendingCall[] }) {
  const text = useText()
  const time = formatTime(text, resumesAt)
  if (calls.some(({ interrupted, atBreakpoint }) => interrupted || atBreakpoint)) {
    return <Note icon="warning">{text.bar.staysPaused(time)}</Note>
  }
  return <Note icon="waiting"><Countdown to={resumesAt} say={(left) => text.bar.resumesAt(time, left)} /></Note>
}
