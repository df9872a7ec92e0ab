import { useText } from '../services.ts'
import { formatDuration } from '../text/format.ts'
import { useHostTime } from './use-host-time.ts'

/** Words around the time left until `to`. Only they are drawn again each second. */
export function Countdown({ to, say }: { to: number; say: (left: string) => string }) {
  const seconds = Math.ceil((to - useHostTime()) / 1000)
  return <span className="tc-ticking">{say(formatDuration(useText(), seconds * 1000))}</span>
}

export function Stopwatch({ since }: { since: number }) {
  return <span className="tc-ticking">{formatDuration(useText(), useHostTime() - since)}</span>
}
