import { useState } from 'react'
import type { Limits } from '../../generated/types.ts'
import { taskActions } from '../link/task-actions.ts'
import { useOutage, useServices, useText } from '../services.ts'
import { clip } from '../text/format.ts'
import { Button } from '../ui/Button.tsx'
import { Note } from '../ui/Note.tsx'
import { Countdown } from '../ui/Ticking.tsx'

const MOST_SHOWN = 3

/** What is left of the budgets, and the breakpoints. */
export function LimitsNote({ sessionId, limits }: { sessionId: string; limits: Limits }) {
  const text = useText()
  const outage = useOutage()
  const { clearLimits } = taskActions(useServices().link, sessionId)
  const [isExpanded, setExpanded] = useState(false)
  const { steps, tokens, until, breakpoints } = limits
  const counts = [
    ...(steps === null ? [] : [text.limits.steps(steps)]),
    ...(tokens === null ? [] : [text.limits.tokens(tokens)]),
  ]

  return (
    <Note icon="flag">
      <span className="tc-limits">
        {until === null
          ? counts.length > 0 && <span>{text.limits.after(counts)}</span>
          : <Countdown to={until} say={(left) => text.limits.after([...counts, left])} />}
        {breakpoints.length > 0 && (
          <span>
            {text.limits.before}
            {breakpoints.slice(0, isExpanded ? undefined : MOST_SHOWN).map(({ tool, text: part }) => (
              <span key={`${tool} ${part}`}>
                {' '}<code className="tc-chip">{clip(`${tool} ${part}`.trim(), isExpanded ? Infinity : 30)}</code>
              </span>
            ))}
          </span>
        )}
        {breakpoints.length > MOST_SHOWN && (
          <Button look="link" onPress={() => setExpanded(!isExpanded)}>
            {isExpanded ? text.calls.showLess : text.bar.andMore(breakpoints.length - MOST_SHOWN)}
          </Button>
        )}
        <Button look="link" aria-label={text.limits.clearAll} isEnabled={!outage} onPress={clearLimits}>
          {text.limits.clear}
        </Button>
      </span>
    </Note>
  )
}
