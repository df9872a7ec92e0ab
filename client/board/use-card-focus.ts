import { useCallback, useLayoutEffect, useRef, useState } from 'react'
import type { BoardColumn } from '../../generated/types.ts'
import { useFocusRescue } from '../ui/use-focus-rescue.ts'
import { type Place, placeOf } from './places.ts'

function focusCard(board: HTMLElement | null, cardId: string | undefined): boolean {
  const card = board?.querySelector(`[data-card="${CSS.escape(cardId ?? '')}"]`)
  card?.querySelector<HTMLElement>('.tc-card-face')?.focus({ preventScroll: true })
  card?.scrollIntoView({ block: 'nearest', inline: 'nearest' })
  return Boolean(card)
}

/** The card that had the focus last. It stays in the page however far its column scrolls. */
export function useActiveCard(board: HTMLElement | null) {
  const [activeId, setActiveId] = useState<string>()
  const [wanted, setWanted] = useState<{ cardId: string }>()
  useLayoutEffect(() => void (wanted && focusCard(board, wanted.cardId)), [board, wanted])
  const goTo = useCallback((cardId: string) => {
    setActiveId(cardId)
    setWanted({ cardId })
  }, [])
  return { activeId, setActiveId, wanted, goTo }
}

/** The focus follows a card to another column, and goes to its neighbour when it leaves the board. */
export function useKeptFocus(
  board: HTMLElement | null,
  columns: BoardColumn[],
  activeId: string | undefined,
  isCovered: boolean,
): void {
  const last = useRef<{ place?: Place; cardId?: string }>({})
  useLayoutEffect(() => {
    const place = placeOf(columns, activeId) ?? (activeId === undefined ? undefined : last.current.place)
    const cards = place && columns[place.column]?.cards
    last.current = { place, cardId: place && (cards?.[place.index] ?? cards?.at(-1)) }
  }, [columns, activeId])

  const refocus = useCallback((area: HTMLElement) => {
    if (!focusCard(area, last.current.cardId)) area.focus()
  }, [])
  useFocusRescue(board, refocus)
  // A menu or a dialog hands the focus back to what opened it, which may have gone.
  useLayoutEffect(() => {
    if (!board || !isCovered) return
    return () => queueMicrotask(() => document.activeElement === document.body && refocus(board))
  }, [board, isCovered, refocus])
}
