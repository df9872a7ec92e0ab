// Holds an agent before a step, and watches for the end of its turn.
import { abortOf } from '../dsh/failures.ts'
import { takeForStep } from '../dsh/inbox.ts'
import { assemble } from '../dsh/prompt.ts'
import type { Agent, Context, Disposer } from '../dsh/types.ts'
import type { Link } from '../link.ts'
import { FIRST } from './order.ts'

/** By a turn's signal: its latest step, and whether that waited here, and so has a prompt from before the wait. */
export const steps = new WeakMap<AbortSignal, { agent: Agent; step: number; wasHeld: boolean }>()

export function* gateSteps(ctx: Context, link: Link): Iterable<Disposer> {
  yield ctx.on(
    'agent/pre-step',
    async ({ agent, messages, step, signal }, next) => {
      link.called('step')
      if (!steps.has(signal)) {
        const onAbort = () => link.tell(agent.id, { aborted: abortOf(signal) })
        // The task would else show as running for ever.
        if (!link.hasCalled('status')) agent.whenIdle().then(() => link.tell(agent.id, 'idle'), link.warn)
        if (signal.aborted) onAbort()
        else signal.addEventListener('abort', onAbort, { once: true })
      }
      const passage = link.gate(agent.id, 'step', signal)
      steps.set(signal, { agent, step, wasHeld: passage instanceof Promise })
      const verdict = await passage
      // The listeners below would start a compaction, or put the step's messages back a second time.
      signal.throwIfAborted()
      if (verdict.kind === 'redirect') {
        for (const message of takeForStep(agent, verdict.messageId)) {
          // A step from before the plugin may hold the original of a copy that the record put back.
          if (!messages.some(({ id }) => id === message.id)) messages.push(message)
          link.tell(agent.id, { claimed: { id: message.id } })
        }
      }
      // DSH 0.2 tells the model of a switch, if it knows of it by now.
      if (passage instanceof Promise) await assemble(ctx, agent, signal)
      return next()
    },
    FIRST,
  )
}
