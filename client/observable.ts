export interface Observable<Value> {
  get: () => Value
  subscribe: (listener: () => void) => () => void
}

/** An object that is replaced, never changed, so that React can compare it by identity. */
export class Store<State extends object> implements Observable<State> {
  #state: State
  #listeners = new Set<() => void>()

  constructor(initial: State) {
    this.#state = initial
  }

  get = (): State => this.#state

  subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  update(changes: Partial<State>): void {
    this.#state = { ...this.#state, ...changes }
    for (const listener of this.#listeners) listener()
  }
}
