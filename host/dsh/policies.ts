// Follows in a session's log what happens to a waiting call's permissions.
import type { Session, SessionEvent } from './types.ts'

const CHANGES = new Set(['permission/preset', 'sandbox/mode', 'approval/policy'])

/** Of the present step. The numbers are places in the log. */
interface Changes {
  changedAt: number
  callsByApproval: Map<string, string | undefined>
  allowedAt: Map<string | undefined, number>
}

const bySession = new WeakMap<Session, Changes>()

export function notePolicyChange(session: Session, event: SessionEvent): void {
  function changes(): Changes {
    const known = bySession.get(session) ?? { changedAt: -1, callsByApproval: new Map(), allowedAt: new Map() }
    bySession.set(session, known)
    return known
  }
  if (event.type === 'step/start') bySession.delete(session)
  // Within a turn, plan mode itself is logged only at the next step.
  else if (CHANGES.has(event.type) || (event.type === 'command/run' && event.data.name === 'plan')) {
    changes().changedAt = event.seq
  } else if (event.type === 'approval/asked') changes().callsByApproval.set(event.data.id, event.data.callId)
  else if (event.type === 'approval/decided') {
    const { callsByApproval, allowedAt } = changes()
    allowedAt.set(callsByApproval.get(event.data.id), event.data.outcome === 'allowed-once' ? event.seq : -1)
  }
}

/** Whether the permissions or plan mode changed from `since` on, and whether the user allowed the call in that time. */
export function readPolicyChanges(session: Session, since: number, callId: string) {
  const { changedAt = -1, allowedAt } = bySession.get(session) ?? {}
  return { hasChanged: changedAt >= since, wasAllowed: (allowedAt?.get(callId) ?? -1) >= since }
}
