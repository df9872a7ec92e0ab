// Holds a call before its policy and before its body, kills it, and runs it again.
import type { Gate } from '../../generated/types.ts'
import { runAgain } from '../dsh/reruns.ts'
import type { Context, Disposer, Execution, ToolResult } from '../dsh/types.ts'
import { callKey, type Link } from '../link.ts'
import { FIRST } from './order.ts'
import { rechecked } from './policies.ts'
import { runAsCall } from './processes.ts'
import { refused } from './refusal.ts'

/** How much of a result is kept for the model, should DSH die before it has logged it. */
const OUTPUT_LIMIT = 16_000

type Body = () => Promise<ToolResult>

export function* gateCalls(ctx: Context, link: Link): Iterable<Disposer> {
  /** By `callKey`. Their gates have opened already. */
  const reruns = new Set<string>()
  const isRerun = ({ agent, callId }: Execution) => reruns.size > 0 && reruns.has(callKey(agent?.id ?? '', callId))

  async function run(agent: string, exec: Execution, body: Body, again: Body): Promise<ToolResult> {
    const callId = exec.callId.toWellFormed()
    const [key, outer] = [callKey(agent, callId), exec.signal]
    let killer = new AbortController()
    const forward = () => killer.abort(outer.reason)
    // The killer exists before the gate opens, so that no kill can come too early.
    link.killers.set(key, killer)
    outer.addEventListener('abort', forward)
    try {
      let verdict = await link.gate(agent, { start: { callId } }, outer)
      for (let attempt = body; verdict.kind !== 'skip'; attempt = again) {
        exec.signal = outer.aborted ? outer : killer.signal
        const result = await runAsCall(link, { agent, callId }, attempt).catch((error: unknown) => ({ error }))
        if (killer.signal.aborted) link.killers.set(key, (killer = new AbortController()))
        const { isError, value } = 'content' in result ? result : { isError: true, value: undefined }
        const ending = link.gate(agent, { end: { callId, failed: isError, timedOut: value?.timedOut === true } }, outer)
        if ('kind' in ending && ending.kind === 'report')
          link.tell(agent, { output: { callId, output: textOf(result) } })
        verdict = await ending
        if (verdict.kind === 'rerun' || verdict.kind === 'skip') continue
        if ('content' in result) return result
        throw result.error
      }
      return refused(verdict.reason)
    } finally {
      exec.signal = outer
      outer.removeEventListener('abort', forward)
      link.killers.delete(key)
    }
  }

  yield ctx.on(
    'tools/pre-execute',
    async (exec, next) => {
      link.called('policy')
      if (!exec.agent || rechecked.has(exec) || isRerun(exec)) return next()
      const verdict = await link.gate(exec.agent.id, firstGate(exec), exec.signal)
      if (verdict.kind === 'skip') return { kind: 'deny', reason: verdict.reason }
      // DSH itself refuses an aborted call. The policies below might first ask a person or a model about it.
      return exec.signal.aborted ? { kind: 'allow' } : next()
    },
    FIRST,
  )

  yield ctx.on(
    'tools/execute',
    function (exec, next) {
      link.called('body')
      if (!exec.agent || isRerun(exec)) return next()
      // A program's inner call is part of the program.
      if (exec.parent) return runAsCall(link, { agent: exec.agent.id, callId: exec.rootCallId }, next)
      const key = callKey(exec.agent.id, exec.callId)
      const again = () => {
        reruns.add(key)
        return runAgain(ctx, this, exec, next).finally(() => reruns.delete(key))
      }
      return run(exec.agent.id, exec, next, again)
    },
    FIRST,
  )
}

function firstGate(exec: Execution): Gate {
  const callId = exec.callId.toWellFormed()
  if (!exec.parent) return { admit: { callId } }
  const call = { callId, name: exec.name.toWellFormed(), arguments: JSON.stringify(exec.arguments ?? {}) }
  return { inner: { call, program: exec.rootCallId.toWellFormed() } }
}

function textOf(result: ToolResult | { error: unknown }): string {
  const text = 'content' in result ? result.content.map((block) => block.text ?? '').join('\n') : String(result.error)
  return (text.length > OUTPUT_LIMIT ? `${text.slice(0, OUTPUT_LIMIT)}\n[cut]` : text).toWellFormed()
}
