import type { Choice, Reply, TaskView } from '../../generated/types.ts'

/** Requests may overtake each other or get lost. This keeps a resume from running a call whose Skip did either. */
export class ChoiceQueue {
  #last: Promise<unknown> = Promise.resolve()
  /** The keys of the calls whose latest choice was a Skip that the host did not confirm. */
  #lostSkips = new Set<string>()

  /** Runs `send`, which must not reject, once every earlier choice has its answer. */
  add(choices: Record<string, Choice>, send: () => Promise<Reply>): Promise<Reply> {
    const answered = this.#last.then(async () => {
      const reply = await send()
      for (const [key, choice] of Object.entries(choices)) {
        if (choice === 'skip' && !reply.ok) this.#lostSkips.add(key)
        else this.#lostSkips.delete(key)
      }
      return reply
    })
    this.#last = answered
    return answered
  }

  async allAnswered(): Promise<void> {
    await this.#last
  }

  /** Whether one of these tasks would run a call whose Skip was lost. It says so once for each Skip. */
  takeLostSkips(tasks: TaskView[]): boolean {
    const unskipped = tasks.flatMap(({ calls }) => calls).filter(({ choice }) => choice !== 'skip')
    return unskipped.map(({ key }) => this.#lostSkips.delete(key)).includes(true)
  }
}
