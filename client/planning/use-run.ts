import type { RunView } from '../../generated/types.ts'
import { usePlan } from './use-plan.ts'

export interface KnownRun {
  /** Undefined until the host has answered, and when it refused. */
  run: RunView | undefined
  error: string | undefined
}

/** A started task. Its live phase is in `useTask`. */
export function useRun(sessionId: string): KnownRun {
  const answer = usePlan(`run:${sessionId}`, { run: { op: 'get', sessionId } })
  return { run: answer?.view ?? undefined, error: answer?.reply.ok === false ? answer.reply.error : undefined }
}
