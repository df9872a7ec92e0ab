// Tells other plugins of changes: later, so that they may call back, and each on its own, so that one cannot break another.
type Listener = (sessionId: string) => void

export class Subscribers {
  readonly #listeners = new Set<{ listener: Listener }>()
  readonly #warn: (error: unknown) => void

  constructor(warn: (error: unknown) => void) {
    this.#warn = warn
  }

  readonly subscribe = (listener: Listener): (() => void) => {
    if (typeof listener !== 'function') throw new TypeError('taskControl.subscribe takes a function')
    const entry = { listener }
    this.#listeners.add(entry)
    return () => void this.#listeners.delete(entry)
  }

  notify(sessions: string[]): void {
    for (const entry of this.#listeners) {
      for (const session of sessions) {
        Promise.resolve()
          .then(() => this.#listeners.has(entry) && entry.listener(session))
          .catch(this.#warn)
      }
    }
  }
}
