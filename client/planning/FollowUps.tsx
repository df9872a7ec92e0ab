import type { SessionSlotProps } from '../dsh/context.ts'
import { FollowUpsCard } from './FollowUpsCard.tsx'
import { ParentLink } from './ParentLink.tsx'
import { usePlan } from './use-plan.ts'

/** Above the input: where this session came from, and what follows from it. Most sessions have neither. */
export function FollowUps({ sessionId }: SessionSlotProps) {
  const view = usePlan(`followUps:${sessionId}`, { followUps: { sessionId, action: { op: 'get' } } })?.view
  if (!view) return null
  const hasCard = view.suggestions || view.isSuggesting || view.problem || view.started.length > 0
  return (
    <div key={sessionId} className="tc-root tc-dock">
      {view.isRun && <ParentLink sessionId={sessionId} />}
      {hasCard && <FollowUpsCard sessionId={sessionId} view={view} />}
    </div>
  )
}
