// A call can wait after its policies have let it pass. If the permissions or plan mode change meanwhile, they decide
// again. The sandbox needs no help: a tool reads its mode as it starts.
import { readPolicyChanges } from '../dsh/policies.ts'
import type { Agent, Context, Disposer, Execution, PolicyDecision } from '../dsh/types.ts'
import { FIRST } from './order.ts'
import { refused } from './refusal.ts'

/** Where the session's log stood when each call arrived. */
const arrivals = new WeakMap<Execution, number>()

/** Calls that come to their policies a second time. Their gates have opened already. */
export const rechecked = new WeakSet<Execution>()

/** Listens ahead of the calls' gates, since another plugin's policy may too. */
export function* followArrivals(ctx: Context): Iterable<Disposer> {
  yield ctx.on(
    'tools/pre-execute',
    (exec, next) => {
      if (exec.agent && !arrivals.has(exec)) arrivals.set(exec, exec.agent.session.seq)
      return next()
    },
    FIRST,
  )
}

/** Listens just behind the calls' gates, so that a rerun comes through here too. */
export function* recheckPolicies(ctx: Context): Iterable<Disposer> {
  /** Resolves with the reason to refuse the call, if there is one. */
  async function recheck(scope: object, agent: Agent, exec: Execution, wasAllowed: boolean) {
    const allow = async (): Promise<PolicyDecision> => ({ kind: 'allow' })
    rechecked.add(exec)
    const { kind, reason } = await ctx.waterfall(scope, 'tools/pre-execute', exec, allow)
    if (kind === 'allow' || (kind === 'ask' && wasAllowed)) return undefined
    if (kind !== 'ask') return reason ?? `the session's present permissions refuse tool "${exec.name}"`
    const { name: toolName, callId, signal } = exec
    const outcome = await ctx.get('approval')?.request({ agent, toolName, callId, signal, ...(reason && { reason }) })
    if (outcome === 'allowed-once') return undefined
    return `tool "${toolName}" now needs approval, which was ${outcome ?? 'unavailable'}`
  }

  yield ctx.on(
    'tools/execute',
    function (exec, next) {
      const { agent, callId } = exec
      const since = arrivals.get(exec)
      if (!agent || since === undefined || since === agent.session.seq || exec.signal.aborted) return next()
      const { hasChanged, wasAllowed } = readPolicyChanges(agent.session, since, callId)
      if (!hasChanged) return next()
      return recheck(this, agent, exec, wasAllowed).then((reason) => (reason === undefined ? next() : refused(reason)))
    },
    FIRST,
  )
}
