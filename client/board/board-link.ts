import type { BoardAction, BoardColumn, BoardUpdate, Card, Lang } from '../../generated/types.ts'
import { type Observable, Store } from '../observable.ts'
import { type Answer, sendPlan } from '../planning/use-plan.ts'
import { type Move, placeOf, withMove } from './places.ts'

export type BoardAnswer = Answer<{ board: unknown }>

export interface BoardState {
  /** Null until the host has answered. */
  about: Pick<BoardUpdate, 'id' | 'title' | 'exists' | 'undoSteps' | 'problems'> | null
  /** A card that did not change keeps its identity, and is not drawn again. */
  cards: ReadonlyMap<string, Card>
  columns: BoardColumn[]
  trash: string[]
  /** Shown already, but not yet answered. */
  moves: Move[]
  /** Why the board could not be read just now. */
  outage: string | null
  /** Why the last edit did nothing. */
  refusal: string | null
  /** What has just happened. It has an id, so that the same sentence is read out again. */
  notice: { id: number; sentence: string } | null
}

/** The page's copy of one board. Requests go one at a time, so each answer builds on the one before it. */
export class BoardLink {
  readonly state = new Store<BoardState>({
    about: null,
    cards: new Map(),
    columns: [],
    trash: [],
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
      const { reply, view } = await this.#post({ op: 'get' })
      this.state.update({ ...this.#take(view), outage: reply.ok ? null : reply.error })
    })
  }

  /** Shows nothing of the reply. */
  ask(action: BoardAction): Promise<BoardAnswer> {
    return this.#inTurn(async () => {
      const answer = await this.#post(action)
      this.state.update(this.#take(answer.view))
      return answer
    })
  }

  /** Shows `notice` or the refusal, and resolves with whether it was done. */
  async edit(action: BoardAction, notice: string | null = null): Promise<boolean> {
    const { reply } = await this.ask(action)
    this.state.update({ refusal: reply.ok ? null : reply.error })
    this.say(reply.ok ? notice : null)
    return reply.ok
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
      const { reply, view } = await this.#post({ op: 'moveCard', cardId, columnId, toIndex })
      this.state.update({
        ...this.#take(view),
        moves: this.state.get().moves.filter((other) => other !== move),
        ...(reply.ok ? { refusal: null } : { refusal: reply.error, notice: null }),
      })
    })
  }

  say(sentence: string | null): void {
    this.state.update({ notice: sentence === null ? null : { id: ++this.#notices, sentence } })
  }

  #inTurn<Result>(request: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(request)
    this.#queue = result
    return result
  }

  #post(action: BoardAction): Promise<BoardAnswer> {
    return sendPlan(this.#language.get(), { board: { sessionId: this.#sessionId, since: this.#revision, action } })
  }

  #take(update: BoardUpdate | null): Partial<BoardState> {
    if (!update) return {}
    const { revision, isWhole, cards: changed, layout, ...about } = update
    this.#revision = revision
    if (!isWhole && !layout && changed.length === 0) return { about }

    const known = this.state.get()
    const { columns, trash } = layout ?? known
    const fresh = new Map(changed.map((card) => [card.id, card]))
    const cards = new Map<string, Card>()
    for (const id of [...columns.flatMap((column) => column.cards), ...trash]) {
      const card = fresh.get(id) ?? known.cards.get(id)
      if (card) cards.set(id, card)
    }
    return { about, cards, columns, trash }
  }
}
