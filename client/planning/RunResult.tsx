import { useEffect, useRef } from 'react'
import type { Evidence, RunView } from '../../generated/types.ts'
import { useText } from '../services.ts'
import { Warnings } from '../ui/Note.tsx'
import { RunNotes } from './RunPlace.tsx'
import { usePlanAction } from './use-plan.ts'
import { WorktreeActions } from './WorktreeActions.tsx'

/** What an ended task said and changed. */
export function RunResult({ run, evidence }: { run: RunView; evidence: Evidence }) {
  const text = useText().run
  const removal = usePlanAction()
  const { sessionId, worktree } = run
  const { answer, files, moreFiles, filesProblem } = evidence
  const result = useRef<HTMLDivElement>(null)
  const refusal = removal.error && [removal.error, worktree?.largeFolders].join()
  // The list around it scrolls, and may end just above the result, or above a refusal and its button.
  useEffect(() => {
    const area = result.current?.parentElement
    const shown = refusal ? area?.lastElementChild : result.current
    shown?.scrollIntoView({ block: 'nearest' })
  }, [refusal])

  return (
    <>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls */}
      <div ref={result} className="tc-result" tabIndex={0}>
        <p className={answer ? 'tc-prose' : 'tc-hint'}>{answer || text.noAnswer}</p>
        {files.length > 0 && (
          <ul className="tc-files" aria-label={text.changed(files.length + moreFiles)}>
            {files.map(({ path, change }) => (
              <li key={path} data-change={change}>
                <span className="tc-hint">{text.changes[change]}</span> <code className="tc-code">{path}</code>
              </li>
            ))}
          </ul>
        )}
        {moreFiles > 0 && <p className="tc-hint">{text.moreFiles(moreFiles)}</p>}
        {worktree && files.length === 0 && !filesProblem && <p className="tc-hint">{text.unchanged}</p>}
      </div>
      <RunNotes notes={run.notes} />
      <Warnings sentences={[filesProblem]} />
      {worktree && <WorktreeActions sessionId={sessionId} worktree={worktree} action={removal} />}
    </>
  )
}
