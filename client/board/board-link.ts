import type { BoardAction, BoardColumn, BoardFilter, BoardUpdate, Card, Lang, Reply } from '../../generated/types.ts'
import { type Observable, Store } from '../observable.ts'
import { type Answer, sendPlan } from '../planning/use-plan.ts'
import { type Move, placeOf, withMove } from './places.ts'

export type BoardAnswer = Answer<{ board: unknown }>

export interface BoardState {
  /** Null until the host has answered. */
  about: Pick<BoardUpdate, 'id' | 'title' | 'exists' | 'undoSteps' | 'redoSteps' | 'problems'> | null
  /** A card that did not change keeps its identity, and is not drawn again. */
  cards: ReadonlyMap<string, Card>
  columns: BoardColumn[]
  trash: string[]
  /** As the user has set it. */
  filter: BoardFilter
  /** The host's last answer to a filter. `cardIds` is null where that asks for nothing. */
  found: { filter: BoardFilter; cardIds: ReadonlySet<string> | null }
  overdue: ReadonlySet<string>
  thisYear: number
  /** The most used first. */
  labels: string[]
  /** Shown already, but not yet answered. */
  moves: Move[]
  /** Why the board could not be read just now. */
  outage: string | null
  /** Why the last edit did nothing. */
  refusal: string | null
  /** What has just happened. It has an id, so that the same sentence is read out again. */
  notice: { id: number; sentence: string } | null
}

/** An answer, and the filter that was sent for it. */
type Heard = BoardAnswer & { filter: BoardFilter }

/** As a due date is written, in the browser's time zone. */
function today(): string {
  const now = new Date()
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10)
}

/** The page's copy of one board. Requests go one at a time, so each answer builds on the one before it. */
export class BoardLink {
  readonly state = new Store<BoardState>({
    about: null,
    cards: new Map(),
    columns: [],
    trash: [],
    filter: {},
    found: { filter: {}, cardIds: null },
    overdue: new Set(),
    thisYear: 0,
    labels: [],
    moves: [],
    outage: null,
    refusal: null,
    notice: null,
  })
  #sessionId: string
  #language: Observable<Lang>
  #revision: string | undefined
  #queue: Promise<unknown> = Promise.resolve()
  #isRefreshQueued = false
  #notices = 0

  constructor(sessionId: string, language: Observable<Lang>) {
    this.#sessionId = sessionId
    this.#language = language
  }

  refresh(): void {
    if (this.#isRefreshQueued) return
    this.#isRefreshQueued = true
    void this.#inTurn(async () => {
      this.#isRefreshQueued = false
      const heard = await this.#post({ op: 'get' })
      this.state.update({ ...this.#take(heard), outage: heard.reply.ok ? null : heard.reply.error })
    })
  }

  /** Keys that are typed while a request is under way share the next one. */
  setFilter(filter: BoardFilter): void {
    this.state.update({ filter })
    this.refresh()
  }

  /** Shows nothing of the reply. */
  ask(action: BoardAction): Promise<BoardAnswer> {
    return this.#inTurn(async () => {
      const answer = await this.#post(action)
      this.state.update(this.#take(answer))
      return answer
    })
  }

  /** Shows `notice` or the refusal, and resolves with whether it was done. */
  async edit(action: BoardAction, notice: string | null = null): Promise<boolean> {
    const { reply } = await this.ask(action)
    this.#tell(reply, notice)
    return reply.ok
  }

  /** Shows the host's own words, since the edit may be anyone's. */
  async reverse(op: 'undo' | 'redo'): Promise<void> {
    const { reply } = await this.ask({ op })
    this.#tell(reply, reply.ok ? reply.text : null)
  }

  /** Out of turn, since a checkout can take minutes. */
  async start(action: BoardAction & { op: 'startCard' }): Promise<BoardAnswer> {
    const answer = await this.#post(action)
    this.refresh()
    return answer
  }

  /** Shows at once. If the host refuses, the card goes back. */
  move(move: Move): void {
    this.state.update({ moves: [...this.state.get().moves, move] })
    void this.#inTurn(async () => {
      const { cardId, columnId } = move
      const toIndex = placeOf(withMove(this.state.get().columns, move), cardId)?.index
      const heard = await this.#post({ op: 'moveCard', cardId, columnId, toIndex })
      const { reply } = heard
      this.state.update({
        ...this.#take(heard),
        moves: this.state.get().moves.filter((other) => other !== move),
        ...(reply.ok ? { refusal: null } : { refusal: reply.error, notice: null }),
      })
    })
  }

  say(sentence: string | null): void {
    this.state.update({ notice: sentence === null ? null : { id: ++this.#notices, sentence } })
  }

  #tell(reply: Reply, notice: string | null): void {
    this.state.update({ refusal: reply.ok ? null : reply.error })
    this.say(reply.ok ? notice : null)
  }

  #inTurn<Result>(request: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(request)
    this.#queue = result
    return result
  }

  async #post(action: BoardAction): Promise<Heard> {
    const { filter } = this.state.get()
    const board = { sessionId: this.#sessionId, since: this.#revision, lens: { today: today(), filter }, action }
    return { ...(await sendPlan(this.#language.get(), { board })), filter }
  }

  #take({ view, filter }: Heard): Partial<BoardState> {
    if (!view) return {}
    const { revision, isWhole, cards: changed, layout, findings, ...about } = view
    this.#revision = revision
    const seen = {
      about,
      found: { filter, cardIds: findings?.matches ? new Set(findings.matches) : null },
      overdue: new Set(findings?.overdue),
      thisYear: new Date().getFullYear(),
      labels: findings?.labels ?? [],
    }
    if (!isWhole && !layout && changed.length === 0) return seen

    const known = this.state.get()
    const { columns, trash } = layout ?? known
    const fresh = new Map(changed.map((card) => [card.id, card]))
    const cards = new Map<string, Card>()
    for (const id of [...columns.flatMap((column) => column.cards), ...trash]) {
      const card = fresh.get(id) ?? known.cards.get(id)
      if (card) cards.set(id, card)
    }
    return { ...seen, cards, columns, trash }
  }
}
