// Where cards are, and where they go.
import type { BoardColumn } from '../../generated/types.ts'

/** Positions in the columns on show, which a filter may have thinned. */
export interface Place {
  column: number
  index: number
}

export interface Move {
  cardId: string
  columnId: string
  /** The first of these that is still in the column comes right after the card. With none, it goes to the end. */
  before: string[]
}

export function placeOf(columns: BoardColumn[], cardId: string | undefined): Place | undefined {
  if (cardId === undefined) return undefined
  const column = columns.findIndex(({ cards }) => cards.includes(cardId))
  const index = columns[column]?.cards.indexOf(cardId)
  return index === undefined ? undefined : { column, index }
}

/** Names neighbours, not a number, so that it holds under a filter and after someone else's edit. */
export function moveTo(cardId: string, { id, cards }: BoardColumn, index: number): Move {
  return { cardId, columnId: id, before: cards.filter((other) => other !== cardId).slice(index) }
}

/** A move whose card or column has gone changes nothing. */
export function withMove(columns: BoardColumn[], { cardId, columnId, before }: Move): BoardColumn[] {
  if (!placeOf(columns, cardId) || !columns.some(({ id }) => id === columnId)) return columns
  return columns.map((column) => {
    const cards = column.cards.filter((id) => id !== cardId)
    if (column.id === columnId) {
      const present = new Set(cards)
      const next = before.find((id) => present.has(id))
      cards.splice(next === undefined ? cards.length : cards.indexOf(next), 0, cardId)
    } else if (cards.length === column.cards.length) return column
    return { ...column, cards }
  })
}

/** With no `cardIds`, all cards stay. */
export function withOnly(columns: BoardColumn[], cardIds: ReadonlySet<string> | null): BoardColumn[] {
  if (!cardIds) return columns
  return columns.map((column) => ({ ...column, cards: column.cards.filter((id) => cardIds.has(id)) }))
}

/** Where an arrow key, Home or End leads. A carried card can also enter an empty column, or go after the last card. */
export function stepFrom(columns: BoardColumn[], from: Place, key: string, isCarrying: boolean): Place | undefined {
  const places = columns.map(({ cards }, at) => cards.length + (isCarrying && at !== from.column ? 1 : 0))
  const steps: Record<string, Partial<Place>> = {
    ArrowUp: { index: from.index - 1 },
    ArrowDown: { index: from.index + 1 },
    Home: { index: 0 },
    End: { index: Infinity },
    ArrowLeft: { column: places.findLastIndex((count, at) => count > 0 && at < from.column) },
    ArrowRight: { column: places.findIndex((count, at) => count > 0 && at > from.column) },
  }
  if (!steps[key]) return undefined
  const { column, index } = { ...from, ...steps[key] }
  const count = places[column]
  return count ? { column, index: Math.max(0, Math.min(index, count - 1)) } : from
}
