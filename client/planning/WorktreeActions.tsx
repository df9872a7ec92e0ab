import type { WorktreeView } from '../../generated/types.ts'
import { useText } from '../services.ts'
import { formatTime } from '../text/format.ts'
import { Button } from '../ui/Button.tsx'
import { Note, Warnings } from '../ui/Note.tsx'
import type { usePlanAction } from './use-plan.ts'

interface WorktreeActionsProps {
  sessionId: string
  worktree: WorktreeView
  action: ReturnType<typeof usePlanAction>
}

/** Removes an ended task's worktree, or brings it back. */
export function WorktreeActions({ sessionId, worktree, action }: WorktreeActionsProps) {
  const text = useText()
  const { path, removed, keptUntil, largeFolders } = worktree
  const remove = (confirm: boolean) => void action.send({ run: { op: 'removeWorktree', sessionId, confirm } })
  const restore = () => void action.send({ run: { op: 'restoreWorktree', sessionId } })

  // Each button has a place of its own, so that a second press never lands on the next one.
  return (
    <>
      {!removed && (
        <Button isEnabled={action.isReady} title={path} onPress={() => remove(false)}>
          {text.run.remove}
        </Button>
      )}
      {keptUntil !== null && (
        <>
          <Note>{text.run.keptUntil(formatTime(text, keptUntil))}</Note>
          <Button isEnabled={action.isReady} title={path} onPress={restore}>
            {text.run.restore}
          </Button>
        </>
      )}
      <Warnings sentences={[action.error]} />
      {!removed && action.error && largeFolders.length > 0 && (
        <Button isEnabled={action.isReady} title={largeFolders.join('\n')} onPress={() => remove(true)}>
          {text.run.removeAnyway}
        </Button>
      )}
    </>
  )
}
