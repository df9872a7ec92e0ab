import { useLinkState, useTask, useText } from '../services.ts'
import { explainRefusal } from '../text/format.ts'

/** Why the last action on a session did nothing, and what is wrong with its stored state. */
export function useTrouble(sessionId: string): string[] {
  const text = useText()
  const refusal = useLinkState(({ refusals }) => refusals.get(sessionId))
  const problems = useTask(sessionId)?.problems ?? []
  return refusal ? [explainRefusal(text, refusal), ...problems] : problems
}
