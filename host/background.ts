// Drives the addon's work off the JavaScript thread: the disk, and signals. Each kind runs one batch at a time.
import type { HostEvent } from '../generated/types.ts'
import type { Core, Finished } from './addon.ts'
import { loadAgent } from './dsh/sessions.ts'
import type { Context } from './dsh/types.ts'

interface Line {
  readonly core: Core
  tell(agent: string, event: HostEvent): void
  warn(problem: unknown): void
}

export class Background {
  readonly #ctx: Context
  readonly #link: Line
  readonly #running = new Map<string, Promise<void>>()
  #loads = Promise.resolve()

  constructor(ctx: Context, link: Line) {
    this.#ctx = ctx
    this.#link = link
  }

  /** Resolves when nothing is left to write. */
  save(): Promise<void> {
    return this.#drain('save', () => {
      const [written, agents] = this.#link.core.save() ?? []
      const flushed = Promise.allSettled(agents?.map((id) => this.#flush(id)) ?? [])
      return written && Promise.all([written, flushed]).then(([finished]) => finished)
    })
  }

  /** Resolves when no signal is left to send. */
  signal(): Promise<void> {
    return this.#drain('signal', () => this.#link.core.signal())
  }

  once(kind: 'survey' | 'thawAbandoned' | 'findDue'): Promise<void> {
    const once = [() => this.#link.core[kind]()]
    return this.#drain(kind, () => once.pop()?.())
  }

  /** One session at a time, so that the host stays responsive. */
  load(id: string): void {
    this.#loads = this.#loads
      .then(async () => void (await loadAgent(this.#ctx, id)))
      .catch((error: unknown) => this.#link.tell(id, { loadFailed: { error: String(error).toWellFormed() } }))
  }

  #drain(kind: string, next: () => Promise<Finished> | null | undefined): Promise<void> {
    const drain = async () => {
      // What the same transition sets off joins the first batch.
      await Promise.resolve()
      try {
        for (let batch = next(); batch; batch = next()) this.#link.core.finish(await batch)
      } catch (error) {
        this.#link.warn(error)
      }
      this.#running.delete(kind)
    }
    const running = this.#running.get(kind) ?? drain()
    this.#running.set(kind, running)
    return running
  }

  /** A hold comes before DSH's own checkpoint, so a finished result would otherwise be in memory only. */
  async #flush(id: string): Promise<void> {
    const session = this.#ctx.agents.get(id)?.session
    if (session) await this.#ctx.get('sessions')?.flush(session)
  }
}
