import type { Action, Lang, Reply, Snapshot } from '../../generated/types.ts'
import { hasConnectionToSpare } from '../dsh/connections.ts'
import { type Observable, Store } from '../observable.ts'
import { TEXTS } from '../text/index.ts'
import { ChoiceQueue } from './choice-queue.ts'
import { poll } from './poll.ts'
import { post } from './route.ts'
import { NOTHING_KNOWN, type Refusal, withSnapshot } from './state.ts'
import { type News, Tabs } from './tabs.ts'

/** Resuming every task is paced, and answers only at the end. */
const ACTION_TIMEOUT_MS = 60_000

export type Intent = Exclude<Action, { op: 'poll' }>

type PollListener = (snapshot: Snapshot, isOwnPoll: boolean) => void

/** A tab's one connection to the host, shared by all its components. */
export class Link {
  readonly state = new Store(NOTHING_KNOWN)
  #choices = new ChoiceQueue()
  #language: Observable<Lang>
  #pollsHidden: Observable<boolean>
  #pollListeners = new Set<PollListener>()
  #tabs: Tabs | undefined
  /** A session is here once for each component that shows it. */
  #watch: string[] = []
  #polling: { key: string; stop: AbortController } | undefined

  constructor(language: Observable<Lang>, pollsHidden: Observable<boolean>) {
    this.#language = language
    this.#pollsHidden = pollsHidden
  }

  open(): () => void {
    const tabs = new Tabs({ changed: () => this.#steerPoll(), heard: (news) => this.#hear(news, false) })
    this.#tabs = tabs
    tabs.join(this.#pollsHidden)
    const unsubscribe = this.#language.subscribe(() => this.#steerPoll())
    return () => {
      unsubscribe()
      tabs.leave()
      this.#tabs = undefined
    }
  }

  /** Keeps a session in the snapshot, however many newer tasks there are. */
  watch(sessionId: string): () => void {
    this.#setWatch([...this.#watch, sessionId])
    return () => this.#setWatch(this.#watch.toSpliced(this.#watch.indexOf(sessionId), 1))
  }

  /** Hears every snapshot that any tab's poll brings. */
  onPolled(listener: PollListener): () => void {
    this.#pollListeners.add(listener)
    return () => this.#pollListeners.delete(listener)
  }

  /** Never rejects. */
  async send(action: Intent): Promise<Reply> {
    if (action.op === 'choose') return this.#choices.add(action.choices, () => this.#post(action))
    if (action.op === 'resume') {
      await this.#choices.allAnswered()
      const { target } = action
      const tasks = [...this.state.get().tasks.values()]
      const meant = tasks.filter(({ sessionId }) => target === 'all' || sessionId === target.sessionId)
      if (this.#choices.takeLostSkips(meant)) return { ok: false, error: TEXTS[this.#language.get()].skipLost }
    }
    return this.#post(action)
  }

  async #post(action: Intent): Promise<Reply> {
    const lang = this.#language.get()
    const outcome = await post({ lang, action }, AbortSignal.timeout(ACTION_TIMEOUT_MS))
    const noAnswer = { ok: false, error: TEXTS[lang].noAnswer } as const
    if ('outage' in outcome) return { ...noAnswer, error: outcome.outage.reason ?? noAnswer.error }

    const { reply, snapshot } = outcome.answer
    if (snapshot) this.#take(snapshot, [])
    return reply ?? noAnswer
  }

  setRefusal(sessionId: string, refusal: Refusal | null): void {
    const refusals = new Map(this.state.get().refusals)
    if (refusal) refusals.set(sessionId, refusal)
    else if (!refusals.delete(sessionId)) return
    this.state.update({ refusals })
  }

  /** The time on the host's clock. */
  now(): number {
    return Date.now() + this.state.get().clockOffset
  }

  #setWatch(watch: string[]): void {
    this.#watch = watch
    this.#tabs?.setWatch(watch)
  }

  /** Any change of audience starts the poll afresh, so that a newcomer gets a whole snapshot at once. */
  #steerPoll(): void {
    const audience = this.#tabs?.audience()
    const lang = this.#language.get()
    const key = audience && JSON.stringify([audience, lang])
    if (key === this.#polling?.key) return
    this.#polling?.stop.abort()
    this.#polling = undefined
    if (!audience || !key) return

    const { watch } = audience
    this.#polling = { key, stop: new AbortController() }
    void poll({
      lang,
      watch,
      isLong: hasConnectionToSpare(audience.openTabs),
      signal: this.#polling.stop.signal,
      report: (outcome) => {
        // The other tabs first, so that they draw while this one does.
        this.#tabs?.share({ outcome, watch })
        this.#hear({ outcome, watch }, true)
      },
    })
  }

  #hear({ outcome, watch }: News, isOwnPoll: boolean): void {
    if ('outage' in outcome) return this.state.update({ outage: outcome.outage })
    const { snapshot } = outcome.answer
    if (!snapshot) return
    this.#take(snapshot, watch)
    for (const listener of this.#pollListeners) listener(snapshot, isOwnPoll)
  }

  /** A cut list that nobody asked to hold our sessions could make a paused one look idle. The poll brings a better. */
  #take(snapshot: Snapshot, watched: string[]): void {
    const isCovered = (id: string) => watched.includes(id) || snapshot.tasks.some((task) => task.sessionId === id)
    if (snapshot.moreTasks > 0 && !this.#watch.every(isCovered)) return
    this.state.update(withSnapshot(this.state.get(), snapshot))
  }
}
