// A browser opens six connections to a host, so eight tabs with a long poll each would starve DSH's own requests.
// The tabs therefore know of each other, and the one that has been visible longest polls for all.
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

interface Presence {
  /** Null while the tab is hidden. */
  visibleSince: number | null
  watch: string[]
}

type Message =
  | { kind: 'here'; id: string; presence: Presence }
  | { kind: 'gone'; id: string }
  | { kind: 'news'; news: News }

/** What the polling tab serves. */
export interface Audience {
  visibleTabs: string[]
  /** Hidden ones included. */
  openTabs: number
  watch: string[]
}

interface Listener {
  /** `audience()` may have changed. */
  changed: () => void
  heard: (news: News) => void
}

export class Tabs {
  #channel = new BroadcastChannel('dsh-task-control/1')
  #id = String(Math.random())
  #presence: Presence = { visibleSince: null, watch: [] }
  #peers = new Map<string, Presence & { heardAt: number }>()
  #listener: Listener
  #left = new AbortController()
  #heartbeat = setInterval(() => this.#beat(), HEARTBEAT_MS)

  constructor(listener: Listener) {
    this.#listener = listener
  }

  join(): void {
    const { signal } = this.#left
    const followVisibility = () => {
      const isVisible = document.visibilityState === 'visible'
      this.#update({ visibleSince: isVisible ? (this.#presence.visibleSince ?? Date.now()) : null })
    }
    this.#channel.addEventListener('message', ({ data }) => this.#receive(data))
    document.addEventListener('visibilitychange', followVisibility, { signal })
    window.addEventListener('pageshow', followVisibility, { signal })
    window.addEventListener('pagehide', () => this.#sayGoodbye(), { signal })
    followVisibility()
  }

  leave(): void {
    this.#sayGoodbye()
    this.#left.abort()
    clearInterval(this.#heartbeat)
    this.#channel.close()
  }

  /** Undefined unless it is this tab's turn to poll. */
  audience(): Audience | undefined {
    const visible = [[this.#id, this.#presence] as const, ...this.#peers]
      .flatMap(([id, { visibleSince, watch }]) => (visibleSince === null ? [] : [{ id, visibleSince, watch }]))
      .toSorted((a, b) => a.visibleSince - b.visibleSince || Number(a.id) - Number(b.id))
    if (visible[0]?.id !== this.#id) return undefined
    return {
      visibleTabs: visible.map(({ id }) => id),
      openTabs: this.#peers.size + 1,
      watch: [...new Set(visible.flatMap(({ watch }) => watch))].toSorted(),
    }
  }

  setWatch(watch: string[]): void {
    this.#update({ watch })
  }

  share(news: News): void {
    this.#send({ kind: 'news', news })
  }

  #update(changes: Partial<Presence>): void {
    this.#presence = { ...this.#presence, ...changes }
    this.#announce()
    this.#listener.changed()
  }

  #sayGoodbye(): void {
    this.#update({ visibleSince: null })
    this.#send({ kind: 'gone', id: this.#id })
  }

  #receive(message: Message): void {
    if (message.kind === 'news') return this.#listener.heard(message.news)
    if (message.kind === 'gone') {
      this.#peers.delete(message.id)
    } else {
      // A hidden tab's timers are slowed down and its messages are not, so it answers a visible tab's beat.
      const isDue = this.#presence.visibleSince === null && message.presence.visibleSince !== null
      if (isDue || !this.#peers.has(message.id)) this.#announce()
      this.#peers.set(message.id, { ...message.presence, heardAt: performance.now() })
    }
    this.#listener.changed()
  }

  #beat(): void {
    if (this.#presence.visibleSince === null) return
    for (const [id, { heardAt }] of this.#peers) {
      if (performance.now() - heardAt > SILENCE_MS) this.#peers.delete(id)
    }
    this.#update({})
  }

  #announce(): void {
    this.#send({ kind: 'here', id: this.#id, presence: this.#presence })
  }

  #send(message: Message): void {
    // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a BroadcastChannel takes none
    this.#channel.postMessage(message)
  }
}
