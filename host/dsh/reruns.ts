// Runs a call's body again, with the listeners around it: its timeout is one of those.
import type { Context, Execution, ToolResult } from './types.ts'

const PROBE = 'task-control/probe'

interface Probing {
  on(name: typeof PROBE, listener: (next: () => void) => void): () => unknown
  waterfall(name: typeof PROBE, last: () => void): void
}

interface BatchRunner {
  execute(batch: { calls: object[] } & Pick<Execution, 'agent' | 'signal'>): Promise<{
    results: { result: ToolResult }[]
    additionalContexts: unknown[]
  }>
}

/** Both of the call's hooks may be dispatched anew, for an execution with the same agent and id. */
export async function runAgain(ctx: Context, scope: object, exec: Execution, next: () => Promise<ToolResult>) {
  // A second `next` goes straight to the body.
  if (takesSecondNext(ctx)) return ctx.waterfall(scope, 'tools/execute', exec, next)
  // A batch with no place in the log leaves that to the first execution.
  const { agent, signal, callId: id, name } = exec
  const calls = [{ type: 'tool-call', id, name, arguments: JSON.stringify(exec.arguments ?? {}) }]
  const { results, additionalContexts } = await (ctx.get('tools') as BatchRunner).execute({ calls, agent, signal })
  return { ...results[0]!.result, ...(additionalContexts.length > 0 && { additionalContexts }) }
}

/** Later releases of Cordis throw at that. */
function takesSecondNext(ctx: Context): boolean {
  const probing = ctx as unknown as Probing
  const stop = probing.on(PROBE, (next) => [next, next].forEach((call) => call()))
  try {
    probing.waterfall(PROBE, () => {})
    return true
  } catch {
    return false
  } finally {
    stop()
  }
}
