// A browser opens six connections to a host, so eight tabs with a long poll each would starve DSH's own requests.
// The visible tabs therefore know of each other, and the one that has been visible longest polls for all.
// Web Locks would be simpler, but do not exist on a plain-http address.
import type { Outcome } from './route.ts'

const HEARTBEAT_MS = 2000
/** A tab that crashed or froze says no goodbye. */
const SILENCE_MS = 5000

/** What a poll brought, and which sessions it asked for. */
export interface News {
  outcome: Outcome
  watch: string[]
}

type Message =
  | { kind: 'here'; id: string; watch: string[] }
  | { kind: 'gone'; id: string }
  | { kind: 'news'; news: News }

/** What the polling tab serves. */
export interface Audience {
  tabs: string[]
  watch: string[]
}

interface Listener {
  /** `audience()` may have changed. */
  changed: () => void
  heard: (news: News) => void
}

export class Tabs {
  #channel = new BroadcastChannel('dsh-task-control/1')
  #peers = new Map<string, { watch: string[]; heardAt: number }>()
  /** Set while this tab is visible. Ids sort by how long a tab has been. */
  #id: string | undefined
  #watch: string[] = []
  #listener: Listener
  #closed = new AbortController()
  #heartbeat = setInterval(() => this.#beat(), HEARTBEAT_MS)

  constructor(listener: Listener) {
    this.#listener = listener
  }

  join(): void {
    const { signal } = this.#closed
    const followVisibility = () => this.#setVisible(document.visibilityState === 'visible')
    this.#channel.addEventListener('message', ({ data }) => this.#receive(data))
    document.addEventListener('visibilitychange', followVisibility, { signal })
    window.addEventListener('pageshow', followVisibility, { signal })
    window.addEventListener('pagehide', () => this.#setVisible(false), { signal })
    followVisibility()
  }

  leave(): void {
    this.#setVisible(false)
    this.#closed.abort()
    clearInterval(this.#heartbeat)
    this.#channel.close()
  }

  /** Undefined unless it is this tab's turn to poll. */
  audience(): Audience | undefined {
    if (!this.#id) return undefined
    const tabs = [this.#id, ...this.#peers.keys()].toSorted()
    if (tabs[0] !== this.#id) return undefined
    const watch = new Set([...this.#watch, ...[...this.#peers.values()].flatMap((peer) => peer.watch)])
    return { tabs, watch: [...watch].toSorted() }
  }

  setWatch(watch: string[]): void {
    this.#watch = watch
    this.#announce()
    this.#listener.changed()
  }

  share(news: News): void {
    this.#send({ kind: 'news', news })
  }

  #setVisible(isVisible: boolean): void {
    if (isVisible === (this.#id !== undefined)) return
    if (this.#id) this.#send({ kind: 'gone', id: this.#id })
    this.#id = isVisible ? `${Date.now()}-${Math.random()}` : undefined
    this.#announce()
    this.#listener.changed()
  }

  #receive(message: Message): void {
    if (message.kind === 'news') return this.#listener.heard(message.news)
    if (message.kind === 'gone') {
      this.#peers.delete(message.id)
    } else {
      if (!this.#peers.has(message.id)) this.#announce()
      this.#peers.set(message.id, { watch: message.watch, heardAt: performance.now() })
    }
    this.#listener.changed()
  }

  #beat(): void {
    for (const [id, { heardAt }] of this.#peers) {
      if (performance.now() - heardAt > SILENCE_MS) this.#peers.delete(id)
    }
    this.#announce()
    this.#listener.changed()
  }

  #announce(): void {
    if (this.#id) this.#send({ kind: 'here', id: this.#id, watch: this.#watch })
  }

  #send(message: Message): void {
    // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a BroadcastChannel takes none
    this.#channel.postMessage(message)
  }
}
