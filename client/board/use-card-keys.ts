import { type KeyboardEvent, useMemo, useState } from 'react'
import type { BoardColumn } from '../../generated/types.ts'
import { clip } from '../text/format.ts'
import { type Move, moveTo, placeOf, stepFrom, withMove } from './places.ts'
import { useBoardLink, useBoardText } from './use-board.ts'

/**
 * Moves cards, and says where they are. Arrow keys go from card to card, or carry the one that Space has picked up.
 * They count places rather than pixels, since most cards of a long column are not in the page.
 */
export function useCardKeys(resting: BoardColumn[], goTo: (cardId: string) => void) {
  const link = useBoardLink()
  const text = useBoardText().moving
  const [carried, setCarried] = useState<Move | null>(null)
  if (carried && !placeOf(resting, carried.cardId)) setCarried(null)
  const columns = useMemo(() => (carried ? withMove(resting, carried) : resting), [resting, carried])

  function tell(sentence: (title: string, place: string) => string, cardId: string, among: BoardColumn[]): void {
    const place = placeOf(among, cardId)
    const column = place && among[place.column]
    if (!column) return
    const title = clip(link.state.get().cards.get(cardId)?.title ?? '', 40)
    link.say(sentence(title, text.place(column.title, place.index + 1, column.cards.length)))
  }

  function drop(move: Move): void {
    const after = withMove(resting, move)
    const [from, to] = [resting, after].map((among) => placeOf(among, move.cardId))
    if (from?.column !== to?.column || from?.index !== to?.index) link.move(move)
    tell(text.dropped, move.cardId, after)
  }

  function putBack(): void {
    if (!carried) return
    setCarried(null)
    tell(text.putBack, carried.cardId, resting)
  }

  /** True when the key was used. */
  function handleKey({ key, repeat }: KeyboardEvent, cardId: string): boolean {
    const from = placeOf(columns, cardId)
    const to = from && stepFrom(columns, from, key, carried !== null)
    const column = columns[(to ?? from)?.column ?? -1]
    if (!from || !column) return false

    if (to && carried) {
      const move = moveTo(cardId, column, to.index)
      setCarried(move)
      tell((_, place) => place, cardId, withMove(resting, move))
      goTo(cardId)
    } else if (to) {
      goTo(column.cards[to.index] ?? cardId)
    } else if (carried && (key === ' ' || key === 'Enter')) {
      if (repeat) return true
      setCarried(null)
      drop(carried)
    } else if (key === ' ') {
      if (repeat) return true
      setCarried(moveTo(cardId, column, from.index))
      tell(text.pickedUp, cardId, columns)
    } else if (carried && (key === 'Escape' || key === 'Tab')) {
      putBack()
      goTo(cardId)
    } else return false
    return true
  }

  return { columns, carriedId: carried?.cardId, handleKey, drop, putBack }
}
