// Where a started task works.
import type { WorktreeView } from '../../generated/types.ts'
import { useText } from '../services.ts'
import { Icon } from '../ui/Icon.tsx'
import { Note } from '../ui/Note.tsx'

export function Branch({ worktree }: { worktree: WorktreeView | null }) {
  const text = useText().run
  if (!worktree) return null
  return (
    <p className="tc-branch tc-hint" title={worktree.removed ? text.removed : worktree.path}>
      <Icon name="branch" />
      <span className="tc-unseen">{text.branch} </span>
      <bdi className="tc-one-line">{worktree.branch}</bdi>
      {worktree.removed && <span className="tc-tag">{text.removed}</span>}
    </p>
  )
}

export function RunNotes({ notes }: { notes: string[] }) {
  return [...new Set(notes)].map((note) => <Note key={note}>{note}</Note>)
}
