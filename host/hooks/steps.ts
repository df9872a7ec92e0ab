// Holds an agent before a step, and watches for the end of its turn.
import { setImmediate } from 'node:timers/promises'
import { takeForStep } from '../dsh/inbox.ts'
import { assemble } from '../dsh/prompt.ts'
import type { Context, Disposer } from '../dsh/types.ts'
import type { Link } from '../link.ts'
import { FIRST } from './order.ts'

/** By a turn's signal: its latest step that waited here, and so has a prompt from before the wait. */
export const heldSteps = new WeakMap<AbortSignal, number>()

export function* gateSteps(ctx: Context, link: Link): Iterable<Disposer> {
  const watched = new WeakSet<AbortSignal>()

  yield ctx.on(
    'agent/pre-step',
    async ({ agent, messages, step, signal }, next) => {
      if (!watched.has(signal)) {
        watched.add(signal)
        const onAbort = () => link.tell(agent.id, { aborted: { disposed: signal.reason?.kind === 'disposed' } })
        if (signal.aborted) onAbort()
        else signal.addEventListener('abort', onAbort, { once: true })
      }
      const passage = link.gate(agent.id, 'step', signal)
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
      if (passage instanceof Promise) {
        heldSteps.set(signal, step)
        // Assembling reads the whole log, and the reply to the resume should not wait for that.
        await setImmediate()
        // DSH 0.2 tells the model of a switch, if it knows of it by now.
        await assemble(ctx, agent, signal)
      }
      return next()
    },
    FIRST,
  )
}
