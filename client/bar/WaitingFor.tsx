import type { Awaited, TaskView } from '../../generated/types.ts'
import { useText } from '../services.ts'
import { briefCall, formatDuration } from '../text/format.ts'
import { useHostTime } from '../ui/use-host-time.ts'

const MOST_SHOWN = 4

/** What keeps the pause from landing, and for how long each has run. */
export function WaitingFor({ task: { sessionId, waitingFor } }: { task: TaskView }) {
  const text = useText()
  const now = useHostTime()

  function describe({ kind, call, sessionId: owner, since }: Awaited): string {
    const what = text.bar.awaited[kind](call ? briefCall(call) : '')
    const isBelow = owner !== sessionId && kind !== 'externalSubagent'
    return text.bar.waitingFor(isBelow ? text.bar.inSubagent(what) : what, formatDuration(text, now - since))
  }

  return (
    <ul className="tc-waiting">
      {waitingFor.slice(0, MOST_SHOWN).map((awaited) => (
        <li key={awaited.call?.key ?? `${awaited.kind} ${awaited.sessionId}`}>{describe(awaited)}</li>
      ))}
      {waitingFor.length > MOST_SHOWN && <li>{text.bar.andMore(waitingFor.length - MOST_SHOWN)}</li>}
    </ul>
  )
}
