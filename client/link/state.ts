import type { Action, Reply, Snapshot, TaskView } from '../../generated/types.ts'
import type { Outage } from './route.ts'

export type Refusal = Extract<Reply, { ok: false }> & { op: Action['op'] }

export interface LinkState {
  /** The newest seen. It outlasts an outage. */
  snapshot: Snapshot | null
  /** The snapshot's tasks, in its order. One that did not change keeps its identity, and is not drawn again. */
  tasks: ReadonlyMap<string, TaskView>
  /** The host's clock minus ours. */
  clockOffset: number
  outage: Outage | null
  /** Why the last action on a session did nothing, until the next one or a change of phase. */
  refusals: ReadonlyMap<string, Refusal>
}

export const NOTHING_KNOWN: LinkState = {
  snapshot: null,
  tasks: new Map(),
  clockOffset: 0,
  outage: null,
  refusals: new Map(),
}

/** Polls, other tabs and actions all bring snapshots, in any order. */
export function withSnapshot(state: LinkState, snapshot: Snapshot): LinkState {
  if (state.snapshot && isOlder(snapshot.version, state.snapshot.version)) return state

  const tasks = new Map(snapshot.tasks.map((task) => {
    const known = state.tasks.get(task.sessionId)
    return [task.sessionId, known && JSON.stringify(known) === JSON.stringify(task) ? known : task]
  }))
  const refusals = new Map([...state.refusals].filter(([id]) => tasks.get(id)?.phase === state.tasks.get(id)?.phase))
  return { snapshot, tasks, refusals, clockOffset: snapshot.now - Date.now(), outage: null }
}

export function isOlder(version: string, than: string): boolean {
  const [instance, counter] = version.split(':')
  const [otherInstance, otherCounter] = than.split(':')
  return instance === otherInstance && Number(counter) < Number(otherCounter)
}
