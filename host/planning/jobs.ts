// Hands planning's jobs to the addon, and answers what they ask on the way.
import type { Ask } from '../../generated/Ask.ts'
import type { PlanAnswer } from '../../generated/PlanAnswer.ts'
import type { PlanJob } from '../../generated/PlanJob.ts'
import type { Settings } from '../../generated/Settings.ts'
import type { Link } from '../link.ts'
import type { JobMessage, Line, Planner } from './addon.ts'

export class Jobs {
  readonly planner: Planner
  readonly #link: Link
  readonly #answer: (ask: Ask) => unknown

  constructor(planner: Planner, link: Link, answer: (ask: Ask) => unknown) {
    this.planner = planner
    this.#link = link
    this.#answer = answer
  }

  settings(): Settings {
    return JSON.parse(this.planner.settings()) as Settings
  }

  run(job: PlanJob): Promise<PlanAnswer> {
    return new Promise((resolve) => {
      const line = this.planner.start(toJson(job), (json) => {
        const message = JSON.parse(json) as JobMessage
        if ('done' in message) resolve(message.done)
        else if ('news' in message) this.#link.guard(() => this.planner.announce(message.news))
        else void this.#reply(line, message.ask)
      })
    })
  }

  async #reply(line: Line, ask: Ask): Promise<void> {
    try {
      line.answer(toJson((await this.#answer(ask)) ?? null))
    } catch (error) {
      line.fail(error instanceof Error ? error.message : String(error))
    }
  }
}

/** Rust takes no half of a character, which a cut text or a model can leave. */
export function toJson(value: unknown): string {
  return JSON.stringify(value, (_, part: unknown) => (typeof part === 'string' ? part.toWellFormed() : part))
}
