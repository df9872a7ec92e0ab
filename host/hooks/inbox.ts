// Reports what enters and leaves each inbox.
import { findQueued, placing } from '../dsh/inbox.ts'
import { toMail } from '../dsh/messages.ts'
import { isDisposed, parentOf } from '../dsh/sessions.ts'
import type { Context, Disposer } from '../dsh/types.ts'
import type { Link } from '../link.ts'

export function* followInbox(ctx: Context, link: Link): Iterable<Disposer> {
  yield ctx.on('agent/inbox/inserted', ({ agent, message }) => {
    link.called('inbox')
    const queued = message.id !== placing && findQueued(agent, message.id)
    if (queued) link.tell(agent.id, { inserted: { mail: toMail(message, queued.queue), index: queued.index } })
  })

  yield ctx.on('agent/inbox/claimed', ({ agent, message }) => link.tell(agent.id, { claimed: { id: message.id } }))

  // An edit or a move is a discard and an insert at once, and an agent's disposal discards just before it aborts.
  yield ctx.on('agent/inbox/discarded', ({ agent, message }) => {
    function report(): void {
      if (!isDisposed(agent) && !findQueued(agent, message.id)) link.tell(agent.id, { discarded: { id: message.id } })
    }
    // Closing an idle session empties its inbox too, which shows only a moment later, and is not the user's wish.
    const soon = agent.status === 'idle' && !parentOf(agent) ? setImmediate : queueMicrotask
    soon(() => link.guard(report))
  })
}
