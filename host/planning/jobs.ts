// Hands planning's jobs to the addon, and answers what they ask on the way.
import type { Ask, PlanAnswer, PlanJob } from '../../generated/types.ts'
import type { Agent } from '../dsh/types.ts'
import type { JobMessage, Line, Planner } from './addon.ts'
import { answer, type Asker } from './answers.ts'

export class Jobs {
  readonly planner: Planner
  readonly #asker: Asker

  constructor(planner: Planner, asker: Asker) {
    this.planner = planner
    this.#asker = asker
  }

  run(job: PlanJob, agent?: Agent): Promise<PlanAnswer> {
    return new Promise((resolve) => {
      const line = this.planner.start(toJson(job), (json) => {
        if (json === null) return
        const message = JSON.parse(json) as JobMessage
        if ('done' in message) resolve(message.done)
        else void reply(line!, { ...this.#asker, agent }, message.ask)
      })
      if (!line) resolve({ reply: { ok: true, text: '' }, view: null })
    })
  }
}

async function reply(line: Line, asker: Asker, ask: Ask): Promise<void> {
  try {
    line.answer(toJson((await answer(asker, ask)) ?? null))
  } catch (error) {
    line.fail(error instanceof Error ? error.message : String(error))
  }
}

/** Rust takes no half of a character, which a cut text or a model can leave. */
export function toJson(value: unknown): string {
  return JSON.stringify(value, (_, part: unknown) => (typeof part === 'string' ? part.toWellFormed() : part))
}
