import { useEffect, useState } from 'react'
import type { Phase } from '../../generated/types.ts'

interface Situation {
  news: string[]
  /** Of the card's own session. */
  phase: Phase
  /** Decides on the first sight of a session. */
  isOfInterest: boolean
}

type Fold = Situation & { isOpen: boolean }

/** So that the card is as it was left after a look at one of its tasks. */
const lastFolds = new Map<string, Fold>()

/** The card opens for something new, and makes room when its own session starts to work or pauses. */
export function useCardFold(sessionId: string, now: Situation): [boolean, (isOpen: boolean) => void] {
  const [fold, setFold] = useState(
    () => lastFolds.get(sessionId) ?? { ...now, isOpen: now.isOfInterest && now.phase === 'idle' },
  )
  useEffect(() => void lastFolds.set(sessionId, fold), [sessionId, fold])

  if (now.news.some((item) => !fold.news.includes(item))) setFold({ ...now, isOpen: true })
  else if (now.phase !== fold.phase) setFold({ ...now, isOpen: fold.isOpen && now.phase === 'idle' })
  return [fold.isOpen, (isOpen) => setFold({ ...now, isOpen })]
}
