import { useId, useState } from 'react'
import { useLinkState, useText } from '../services.ts'
import { clip } from '../text/format.ts'
import { Button } from '../ui/Button.tsx'
import { Fold } from '../ui/Fold.tsx'
import { Icon } from '../ui/Icon.tsx'
import { Warnings } from '../ui/Note.tsx'
import { focusFirstButton, useFocusRescue } from '../ui/use-focus-rescue.ts'
import type { Offer, Row } from './follow-up-listing.ts'
import { type NotesListener, Run } from './Run.tsx'
import { usePlanAction } from './use-plan.ts'

interface Shared {
  parentId: string
  isStartingAll: boolean
}

/** A suggestion, and then the task that it became. */
export function FollowUpRow({ row, onNotes, ...shared }: Shared & { row: Row; onNotes: NotesListener }) {
  const [item, setItem] = useState<HTMLElement | null>(null)
  useFocusRescue(item, focusFirstButton)
  return (
    <li ref={setItem}>
      {row.run === null ? (
        <Suggested offer={row} {...shared} />
      ) : (
        <Run sessionId={row.run} title={row.title} onNotes={onNotes} />
      )}
    </li>
  )
}

function Suggested({ offer: { turn, id, title, prompt }, parentId, isStartingAll }: Shared & { offer: Offer }) {
  const text = useText().followUps
  const hasBoard = useLinkState(({ snapshot }) => snapshot?.settings.board.enabled)
  const [starting, saving] = [usePlanAction(), usePlanAction()]
  const [isOpen, setOpen] = useState(false)
  const [isSaved, setSaved] = useState(false)
  const titleId = useId()
  const saveLabel = isSaved ? text.saved : text.save

  const start = () => starting.send({ followUps: { sessionId: parentId, action: { op: 'start', turn, taskId: id } } })
  const save = () =>
    saving.send({ board: { sessionId: parentId, action: { op: 'addCard', fields: { title, note: prompt } } } })

  return (
    <fieldset className="tc-suggestion" aria-labelledby={titleId}>
      <span className="tc-row-mark" />
      <Fold isOpen={isOpen} onFold={setOpen}>
        <span id={titleId} className={isOpen ? undefined : 'tc-one-line'}>
          {title}
        </span>
      </Fold>
      <p className={isOpen ? 'tc-hint tc-prose' : 'tc-hint tc-one-line'}>{isOpen ? prompt : clip(prompt, 200)}</p>
      <div className="tc-suggestion-actions">
        {hasBoard && (
          <Button
            look="quiet"
            aria-label={saveLabel}
            title={saveLabel}
            isEnabled={saving.isReady && !isSaved}
            onPress={() => void save().then(setSaved)}
          >
            <Icon name={isSaved ? 'check' : 'addCard'} />
            <span>{saveLabel}</span>
          </Button>
        )}
        <Button isEnabled={starting.isReady && !isStartingAll} onPress={() => void start()}>
          {starting.isPending || isStartingAll ? text.starting : text.start}
        </Button>
      </div>
      <Warnings sentences={[starting.error, saving.error]} />
    </fieldset>
  )
}
