// What the board's components read.
import { createContext, useContext, useState, useSyncExternalStore } from 'react'
import { useServices } from '../services.ts'
import { type BoardText, en } from '../text/board/en.ts'
import { zh } from '../text/board/zh.ts'
import type { BoardLink, BoardState } from './board-link.ts'

export const BoardContext = createContext<BoardLink | null>(null)

export function useBoardLink(): BoardLink {
  const link = useContext(BoardContext)
  if (!link) throw new Error('dsh-task-control: a part of the board was rendered outside it')
  return link
}

/** `select` must return a part of the state or a primitive, never a new object. */
export function useBoard<Part>(select: (state: BoardState) => Part): Part {
  const { state } = useBoardLink()
  return useSyncExternalStore(state.subscribe, () => select(state.get()))
}

export function useBoardText(): BoardText {
  const { language } = useServices()
  return { en, zh }[useSyncExternalStore(language.subscribe, language.get)]
}

const drafts = new Map<string, unknown>()

/** Typed text that outlives its form, until it is set to undefined or the page closes. `name` must not change. */
export function useDraft<Draft>(name: string) {
  const key = `${useBoard(({ about }) => about?.id)}:${name}`
  const [draft, setDraft] = useState(drafts.get(key) as Draft | undefined)
  function change(next: (now: Draft | undefined) => Draft | undefined): void {
    const value = next(drafts.get(key) as Draft | undefined)
    if (value === undefined) drafts.delete(key)
    else drafts.set(key, value)
    setDraft(value)
  }
  return [draft, change] as const
}
