// Holds an agent before a step, and watches for the end of its turn.
import { takeForStep } from '../dsh/inbox.ts'
import type { Context, Disposer } from '../dsh/types.ts'
import type { Link } from '../link.ts'
import { FIRST } from './order.ts'

export function* gateSteps(ctx: Context, link: Link): Iterable<Disposer> {
  const watched = new WeakSet<AbortSignal>()

  yield ctx.on(
    'agent/pre-step',
    async ({ agent, messages, signal }, next) => {
      if (!watched.has(signal)) {
        watched.add(signal)
        const onAbort = () => link.tell(agent.id, { aborted: { disposed: signal.reason?.kind === 'disposed' } })
        if (signal.aborted) onAbort()
        else signal.addEventListener('abort', onAbort, { once: true })
      }
      const verdict = await link.gate(agent.id, 'step', signal)
      // The listeners below would start a compaction, or put the step's messages back a second time.
      signal.throwIfAborted()
      if (verdict.kind === 'redirect') {
        for (const message of takeForStep(agent, verdict.messageId)) {
          messages.push(message)
          link.tell(agent.id, { claimed: { id: message.id } })
        }
      }
      return next()
    },
    FIRST,
  )
}
