// Drives the addon's disk work, one batch at a time.
import type { Context } from './dsh/types.ts'
import type { Link } from './link.ts'

export class Chores {
  readonly #ctx: Context
  readonly #link: Link
  #saving: Promise<void> | undefined
  #isSurveying = false

  constructor(ctx: Context, link: Link) {
    this.#ctx = ctx
    this.#link = link
  }

  /** Resolves when nothing is left to write. */
  save(): Promise<void> {
    return (this.#saving ??= this.#saveAll())
  }

  async survey(): Promise<void> {
    if (this.#isSurveying) return
    this.#isSurveying = true
    const { core, warn } = this.#link
    await core.survey().then((finished) => core.finish(finished)).catch(warn)
    this.#isSurveying = false
  }

  async #saveAll(): Promise<void> {
    const { core, warn } = this.#link
    // What the same transition sets off joins this batch.
    await Promise.resolve()
    try {
      for (let batch = core.save(); batch; batch = core.save()) {
        const [written, agents] = batch
        const [finished] = await Promise.all([written, Promise.allSettled(agents.map((id) => this.#flush(id)))])
        core.finish(finished)
      }
    } catch (error) {
      warn(error)
    }
    this.#saving = undefined
  }

  /** A hold comes before DSH's own checkpoint, so a finished result would otherwise be in memory only. */
  async #flush(id: string): Promise<void> {
    const session = this.#ctx.agents.get(id)?.session
    if (session) await this.#ctx.get('sessions')?.flush(session)
  }
}
