import { useState } from 'react'
import type { Evidence } from '../../generated/Evidence.ts'
import { Controls } from '../controls/Controls.tsx'
import { TaskFacts } from '../overview/TaskFacts.tsx'
import { useServices, useText, useWatchedTask } from '../services.ts'
import { statusOf } from '../status.ts'
import { formatTime, joinFacts } from '../text/format.ts'
import { Button } from '../ui/Button.tsx'
import { Fold } from '../ui/Fold.tsx'
import { Warnings } from '../ui/Note.tsx'
import { focusFirstButton, useFocusRescue } from '../ui/use-focus-rescue.ts'
import { RunResult } from './RunResult.tsx'
import { Branch, RunNotes } from './RunPlace.tsx'
import { useRun } from './use-run.ts'

interface RunProps {
  sessionId: string
  /** For a narrow card that has a title of its own. */
  isCompact?: boolean
}

/** A started task: its phase and controls while it works, and then its result. */
export function Run({ sessionId, isCompact = false }: RunProps) {
  const text = useText()
  const { sessions } = useServices()
  const { run, error } = useRun(sessionId)
  const task = useWatchedTask(sessionId)
  const [element, setElement] = useState<HTMLElement | null>(null)
  const [isOpen, setOpen] = useState(false)
  const [isMissing, setMissing] = useState(false)
  useFocusRescue(element, focusFirstButton)
  if (!run) return <Warnings sentences={[error]} />

  const isBusy = task !== undefined && task.phase !== 'idle'
  const evidence = isBusy ? null : run.evidence
  const open = () => setMissing(!sessions.open(sessionId))
  return (
    <fieldset
      ref={setElement}
      className="tc-run"
      aria-label={run.title}
      data-compact={isCompact}
      data-status={evidence?.ending ?? (task ? statusOf(task) : 'idle')}
    >
      <span className="tc-row-mark" />
      <Button look="title" title={isCompact ? undefined : run.title} onPress={open}>
        {isCompact ? text.run.open : run.title}
      </Button>
      {evidence ? (
        <Fold isOpen={isOpen} onFold={setOpen}>
          {text.run.result}
        </Fold>
      ) : (
        <Controls sessionId={sessionId} task={task} label={text.controls.group} />
      )}
      <div className="tc-run-facts">
        <div>
          {evidence ? (
            <Ending evidence={evidence} />
          ) : task ? (
            <TaskFacts task={task} />
          ) : (
            <p className="tc-hint">{text.phase.idle}</p>
          )}
        </div>
        <Branch worktree={run.worktree} />
      </div>
      <div className="tc-run-more">
        <Warnings sentences={[isMissing ? text.run.missing : null, evidence && task?.failure]} />
        {evidence ? isOpen && <RunResult run={run} evidence={evidence} /> : <RunNotes run={run} />}
      </div>
    </fieldset>
  )
}

function Ending({ evidence: { ending, endedAt, files, moreFiles } }: { evidence: Evidence }) {
  const text = useText()
  const changed = files.length + moreFiles
  return (
    <p className="tc-hint">
      {joinFacts(text.run.endings[ending](formatTime(text, endedAt)), changed > 0 && text.run.changed(changed))}
    </p>
  )
}
