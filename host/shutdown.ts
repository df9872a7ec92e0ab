// Parks the paused tasks when DSH shuts down or the plugin is unloaded.
import { setImmediate } from 'node:timers/promises'
import { parentOf } from './dsh/sessions.ts'
import type { Context, Disposer, Fiber } from './dsh/types.ts'
import type { Link } from './link.ts'

const UNLOADING = 5
/** How long an unload waits for stopped turns to end. A call may ignore its abort. */
const WIND_DOWN_MS = 2000

export function* closeWithHost(ctx: Context, link: Link, onClosing: (done: Promise<void>) => void): Iterable<Disposer> {
  const gone = new Map<string, () => void>()
  let closing: Promise<void> | undefined

  async function windDown(id: string): Promise<void> {
    const agent = ctx.agents.get(id)
    if (!agent) return
    await agent.whenIdle()
    // A subagent's last report would wake its parent, if it came after our hooks are gone.
    if (parentOf(agent) && ctx.agents.get(id)) await new Promise<void>((resolve) => gone.set(id, resolve))
  }

  async function close(hostStops: boolean): Promise<void> {
    const ended = link.guard(() => link.core.close(hostStops)) ?? []
    const timeout = new Promise<void>((resolve) => link.after(WIND_DOWN_MS, resolve))
    await Promise.race([Promise.allSettled(ended.map(windDown)), timeout])
    await setImmediate()
    await link.guard(() => link.core.whenSignalled())
    await link.background.save()
    link.release()
  }

  function closeOnce(hostStops = false): Promise<void> {
    if (!closing) onClosing((closing = close(hostStops)))
    return closing
  }

  yield ctx.on('agent/disposed', ({ agent }) => gone.get(agent.id)?.())
  // A shutdown empties the inboxes before any disposer of ours runs. This is the only earlier sign of it.
  yield ctx.on('internal/status', (fiber) => {
    if (fiber.state === UNLOADING && contains(fiber, ctx.fiber)) void closeOnce(fiber.parent.fiber === fiber)
  })
  yield () => closeOnce()
}

function contains(outer: Fiber, inner: Fiber): boolean {
  return inner === outer || (inner.parent.fiber !== inner && contains(outer, inner.parent.fiber))
}
