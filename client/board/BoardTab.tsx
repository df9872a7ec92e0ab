import { useEffect, useMemo, useState } from 'react'
import type { SessionSlotProps } from '../dsh/context.ts'
import { FILLS_CONVERSATION } from '../dsh/conversation.ts'
import { useNews } from '../planning/use-plan.ts'
import { useServices, useText } from '../services.ts'
import { IconButton } from '../ui/Button.tsx'
import { Warnings } from '../ui/Note.tsx'
import { BoardLink } from './board-link.ts'
import styles from './board.css'
import { Board } from './Board.tsx'
import { Templates } from './Templates.tsx'
import { BoardContext, useBoard, useBoardLink } from './use-board.ts'

/** A second host's edits send no news. */
const ASK_AGAIN_MS = 3000
const NOTICE_MS = 5000

export function BoardTab({ sessionId }: SessionSlotProps) {
  const { language } = useServices()
  const link = useMemo(() => new BoardLink(sessionId, language), [sessionId, language])
  return (
    <BoardContext.Provider key={sessionId} value={link}>
      <div className="tc-root tc-board-tab" {...FILLS_CONVERSATION}>
        <style>{styles}</style>
        <Troubles />
        <Content />
        <Notice />
      </div>
    </BoardContext.Provider>
  )
}

function Content() {
  const link = useBoardLink()
  const id = useBoard(({ about }) => about?.id)
  const exists = useBoard(({ about }) => about?.exists)
  const news = useNews(`board:${id}`)
  // oxlint-disable-next-line react/exhaustive-effect-dependencies -- news is the reason to ask
  useEffect(() => link.refresh(), [link, id, news])
  useEffect(() => {
    const refresh = () => document.visibilityState === 'visible' && link.refresh()
    const timer = setInterval(refresh, ASK_AGAIN_MS)
    document.addEventListener('visibilitychange', refresh)
    return () => {
      clearInterval(timer)
      document.removeEventListener('visibilitychange', refresh)
    }
  }, [link])
  if (exists === undefined) return null
  return exists ? <Board /> : <Templates />
}

function Troubles() {
  const link = useBoardLink()
  const { dismiss } = useText()
  const { about, outage, refusal } = useBoard((state) => state)
  const [read, setRead] = useState<string[]>()
  const problems = about?.problems.filter((problem) => !read?.includes(problem)) ?? []
  const sentences = [outage, refusal, ...problems]
  if (!sentences.some(Boolean)) return null

  function dismissAll(): void {
    setRead(about?.problems)
    link.state.update({ refusal: null })
  }

  return (
    <div className="tc-board-troubles">
      <Warnings sentences={sentences} />
      {!outage && <IconButton icon="close" label={dismiss} onPress={dismissAll} />}
    </div>
  )
}

function Notice() {
  const link = useBoardLink()
  const notice = useBoard((state) => state.notice)
  useEffect(() => {
    const timer = notice ? setTimeout(() => link.say(null), NOTICE_MS) : undefined
    return () => clearTimeout(timer)
  }, [link, notice])
  return (
    <output className="tc-board-notice" aria-live="polite">
      {notice && <span key={notice.id}>{notice.sentence}</span>}
    </output>
  )
}
