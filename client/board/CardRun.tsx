import type { CardTask } from '../../generated/types.ts'
import { Run } from '../planning/Run.tsx'
import { useRun } from '../planning/use-run.ts'
import { useLinkState } from '../services.ts'
import { isBusy } from '../status.ts'
import { Button } from '../ui/Button.tsx'
import { Note } from '../ui/Note.tsx'
import { useBoardLink, useBoardText } from './use-board.ts'

export function useIsWorking(task: CardTask | null): boolean {
  return useLinkState(({ tasks }) => task !== null && isBusy(tasks.get(task.sessionId)))
}

interface CardRunProps {
  cardId: string
  task: CardTask
  isCompact?: boolean
  onStart: (opener: HTMLElement) => void
}

/** The task that was started from a card. Once it has ended, a person accepts it or starts it again. */
export function CardRun({ cardId, task, isCompact, onStart }: CardRunProps) {
  const link = useBoardLink()
  const text = useBoardText().start
  const { run } = useRun(task.sessionId)
  const isWorking = useIsWorking(task)
  const accept = () => void link.edit({ op: 'acceptCard', cardId }, text.accepted)
  return (
    <div className="tc-card-run">
      <Run key={task.sessionId} sessionId={task.sessionId} isCompact={isCompact} />
      {!isWorking && run?.evidence && (
        <div className="tc-card-verdict">
          {task.accepted ? (
            <Note icon="check">{text.accepted}</Note>
          ) : (
            <Button look="primary" onPress={accept}>
              {text.accept}
            </Button>
          )}
          {!(task.accepted && isCompact) && <Button onPress={onStart}>{text.again}</Button>}
        </div>
      )}
    </div>
  )
}
