// A browser opens six connections to a host, so eight tabs with a long poll each would starve DSH's own requests.
// The tabs therefore know of each other, and the one that has been visible longest polls for all.
// With none visible, one polls on only if notifications need it.
// Web Locks would be simpler, but do not exist on a plain-http address.
import type { Observable } from '../observable.ts'
import { type Outcome, ROUTE } from './route.ts'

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
  /** It would poll while hidden. */
  standsBy: boolean
  watch: string[]
}

type Message =
  | { kind: 'here'; id: string; presence: Presence; wantsAnswer: boolean }
  | { kind: 'gone'; id: string }
  | { kind: 'news'; news: News }

/** What the polling tab serves. */
export interface Audience {
  /** The visible tabs, and those that stand by. */
  tabs: string[]
  /** Hidden ones included. */
  openTabs: number
  watch: string[]
}

interface Listener {
  /** `audience()` may have changed. */
  changed: () => void
  heard: (news: News) => void
}

const isWilling = ({ visibleSince, standsBy }: Presence) => visibleSince !== null || standsBy

export class Tabs {
  /** One origin can serve several hosts, each below its own path. */
  #channel = new BroadcastChannel(`dsh-task-control/1 ${new URL(ROUTE, document.baseURI).pathname}`)
  #id = String(Math.random())
  #presence: Presence = { visibleSince: null, standsBy: false, watch: [] }
  #peers = new Map<string, Presence & { heardAt: number }>()
  #lastBeatAt = 0
  #listener: Listener
  #left = new AbortController()
  #heartbeat = setInterval(() => this.#beat(), HEARTBEAT_MS)

  constructor(listener: Listener) {
    this.#listener = listener
  }

  join(pollsHidden: Observable<boolean>): void {
    const { signal } = this.#left
    const followVisibility = () => {
      const isVisible = document.visibilityState === 'visible'
      const visibleSince = isVisible ? (this.#presence.visibleSince ?? Date.now()) : null
      this.#update({ visibleSince, standsBy: pollsHidden.get() })
    }
    this.#channel.addEventListener('message', ({ data }) => this.#receive(data))
    document.addEventListener('visibilitychange', followVisibility, { signal })
    window.addEventListener('pageshow', followVisibility, { signal })
    window.addEventListener('pagehide', () => this.#sayGoodbye(), { signal })
    signal.addEventListener('abort', pollsHidden.subscribe(followVisibility))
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
    const rank = ({ visibleSince }: Presence) => visibleSince ?? Number.MAX_SAFE_INTEGER
    const willing = [[this.#id, this.#presence] as const, ...this.#peers]
      .filter(([, presence]) => isWilling(presence))
      .toSorted(([idA, a], [idB, b]) => rank(a) - rank(b) || Number(idA) - Number(idB))
    if (willing[0]?.[0] !== this.#id) return undefined
    return {
      tabs: willing.map(([id, { visibleSince }]) => `${id} ${visibleSince}`),
      openTabs: this.#peers.size + 1,
      watch: [...new Set(willing.flatMap(([, { watch }]) => watch))].toSorted(),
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
    this.#update({ visibleSince: null, standsBy: false })
    this.#send({ kind: 'gone', id: this.#id })
  }

  #receive(message: Message): void {
    if (message.kind === 'news') return this.#listener.heard(message.news)
    if (message.kind === 'gone') {
      this.#peers.delete(message.id)
    } else {
      // A hidden tab's timers are slowed down and its messages are not, so it answers the others' beats.
      const isDue = this.#presence.visibleSince === null && message.wantsAnswer
      if (isDue || !this.#peers.has(message.id)) this.#announce()
      this.#peers.set(message.id, { ...message.presence, heardAt: performance.now() })
    }
    this.#listener.changed()
  }

  #beat(): void {
    if (!isWilling(this.#presence)) return
    const now = performance.now()
    for (const [id, { heardAt }] of this.#peers) {
      // Our own beats may be a minute apart, so a tab that answered the last one is not silent.
      if (now - heardAt > SILENCE_MS && heardAt < this.#lastBeatAt) this.#peers.delete(id)
    }
    this.#lastBeatAt = now
    this.#announce(true)
    this.#listener.changed()
  }

  #announce(wantsAnswer = false): void {
    this.#send({ kind: 'here', id: this.#id, presence: this.#presence, wantsAnswer })
  }

  #send(message: Message): void {
    // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a BroadcastChannel takes none
    this.#channel.postMessage(message)
  }
}
