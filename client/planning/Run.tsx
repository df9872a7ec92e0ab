import { useEffect, useState } from 'react'
import type { Evidence } from '../../generated/types.ts'
import { Controls } from '../controls/Controls.tsx'
import { TaskFacts } from '../overview/TaskFacts.tsx'
import { useText, useTitle, useWatchedTask } from '../services.ts'
import { isBusy, statusOf } from '../status.ts'
import { clip, formatTime, joinFacts } from '../text/format.ts'
import { Button } from '../ui/Button.tsx'
import { Fold } from '../ui/Fold.tsx'
import { Warnings } from '../ui/Note.tsx'
import { focusFirstButton, useFocusRescue } from '../ui/use-focus-rescue.ts'
import { RunResult } from './RunResult.tsx'
import { Branch, RunNotes } from './RunPlace.tsx'
import { useOpening } from './use-opening.ts'
import { useRun } from './use-run.ts'

/** Returns what takes the notes back. */
export type NotesListener = (notes: string[]) => () => void

interface RunProps {
  sessionId: string
  /** Stands in until the host has answered. */
  title?: string
  /** For a narrow card that has a title of its own. */
  isCompact?: boolean
  /** Shows a working task's notes in its place, since tasks that start together have the same ones. */
  onNotes?: NotesListener
}

/** A started task: its phase and controls while it works, and then its result. */
export function Run({ sessionId, title: knownTitle, isCompact = false, onNotes }: RunProps) {
  const text = useText()
  const { run, error } = useRun(sessionId)
  const task = useWatchedTask(sessionId)
  const opening = useOpening(sessionId)
  const listedTitle = useTitle(sessionId)
  const [element, setElement] = useState<HTMLElement | null>(null)
  const [isOpen, setOpen] = useState(false)
  useFocusRescue(element, focusFirstButton)

  const title = run?.title ?? knownTitle ?? listedTitle
  const evidence = isBusy(task) ? null : run?.evidence
  const notes = evidence ? undefined : run?.notes
  useEffect(() => notes && onNotes?.(notes), [notes, onNotes])

  return (
    <fieldset
      ref={setElement}
      className="tc-run"
      aria-label={title}
      data-compact={isCompact}
      data-status={evidence?.ending ?? statusOf(task)}
    >
      <span className="tc-row-mark" />
      <Button look="title" title={isCompact ? undefined : title} onPress={opening.open}>
        <span>{isCompact ? text.run.open : title}</span>
      </Button>
      <div className="tc-run-actions">
        {isBusy(task) && <Controls sessionId={sessionId} task={task} label={text.run.controls} />}
        {evidence && (
          <Fold isOpen={isOpen} onFold={setOpen}>
            {text.run.result}
          </Fold>
        )}
      </div>
      <div className="tc-run-facts">
        {evidence && <Ending evidence={evidence} />}
        {!evidence && task && (
          <div>
            <TaskFacts task={task} />
          </div>
        )}
        {!evidence && !task && run && <p className="tc-hint">{text.phase.idle}</p>}
        {run && <Branch worktree={run.worktree} />}
      </div>
      <div className="tc-run-more">
        <Warnings sentences={[error, opening.error, evidence && task?.failure && clip(task.failure, 300)]} />
        {run && evidence && isOpen && <RunResult run={run} evidence={evidence} />}
        {notes && !onNotes && <RunNotes notes={notes} />}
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
