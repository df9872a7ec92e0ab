import type { RunView } from '../../generated/types.ts'
import { useText, useTitle, useWatchedTask } from '../services.ts'
import { statusOf } from '../status.ts'
import { Button } from '../ui/Button.tsx'
import { Icon } from '../ui/Icon.tsx'
import { Warnings } from '../ui/Note.tsx'
import { Branch } from './RunPlace.tsx'
import { useOpening } from './use-opening.ts'
import { useRun } from './use-run.ts'

/** In a started session: the way back, and its own branch. */
export function ParentLink({ sessionId }: { sessionId: string }) {
  const { run } = useRun(sessionId)
  return run ? <Line run={run} /> : null
}

function Line({ run: { parentId, worktree } }: { run: RunView }) {
  const text = useText()
  const title = useTitle(parentId, text.followUps.untitledParent)
  const status = statusOf(useWatchedTask(parentId))
  const opening = useOpening(parentId)
  return (
    <section className="tc-limits-line tc-origin tc-hint" aria-label={text.followUps.origin}>
      <p>
        <Icon name="followUp" />
        <span>{text.followUps.startedFrom}</span>
        <Button look="link" title={title} onPress={opening.open}>
          <span className="tc-one-line">{title}</span>
        </Button>
        <span className="tc-tag" data-warns={status === 'paused' || status === 'failed'}>
          {text.phase[status]}
        </span>
      </p>
      <Branch worktree={worktree} />
      <Warnings sentences={[opening.error]} />
    </section>
  )
}
