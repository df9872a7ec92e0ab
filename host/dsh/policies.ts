// Reads from a session's log what has happened to a waiting call's permissions.
import type { Session } from './types.ts'

const CHANGES = new Set(['permission/preset', 'sandbox/mode', 'approval/policy'])

/** Whether the permissions or plan mode changed from `since` on, and whether the user allowed the call in that time. */
export function readPolicyChanges(session: Session, since: number, callId: string) {
  const approvals = new Set<string>()
  let [hasChanged, wasAllowed] = [false, false]
  for (let seq = since; seq < session.seq; seq++) {
    const event = session.eventAt?.(seq) ?? session.events?.[seq]
    if (!event) continue
    // Within a turn, plan mode itself is logged only at the next step.
    if (CHANGES.has(event.type) || (event.type === 'command/run' && event.data.name === 'plan')) hasChanged = true
    if (event.type === 'approval/asked' && event.data.callId === callId) approvals.add(event.data.id)
    if (event.type === 'approval/decided' && approvals.has(event.data.id)) {
      wasAllowed = event.data.outcome === 'allowed-once'
    }
  }
  return { hasChanged, wasAllowed }
}
