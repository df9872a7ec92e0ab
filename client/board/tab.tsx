// All that runs of the board until its tab is opened.
import { lazy, Suspense } from 'react'
import type { SessionSlotProps } from '../dsh/context.ts'
import type { LinkState } from '../link/state.ts'
import type { Observable } from '../observable.ts'

const BoardTab = lazy(async () => ({ default: (await import('./BoardTab.tsx')).BoardTab }))

export function LazyBoard({ sessionId }: SessionSlotProps) {
  return (
    <Suspense>
      <BoardTab sessionId={sessionId} />
    </Suspense>
  )
}

/** Keeps what `register` adds for as long as the board is switched on. */
export function whileBoardIsOn(state: Observable<LinkState>, register: () => () => void): () => void {
  let remove: (() => void) | undefined
  function follow(): void {
    const isOn = state.get().snapshot?.settings.board.enabled ?? false
    if (isOn) remove ??= register()
    else {
      remove?.()
      remove = undefined
    }
  }
  follow()
  const unsubscribe = state.subscribe(follow)
  return () => {
    unsubscribe()
    remove?.()
  }
}
