import { useCallback, useState } from 'react'
import type { FollowUpsAction, FollowUpsView } from '../../generated/types.ts'
import { useLinkState, useTask, useText } from '../services.ts'
import { isBusy } from '../status.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Fold } from '../ui/Fold.tsx'
import { Icon } from '../ui/Icon.tsx'
import { Warnings } from '../ui/Note.tsx'
import { focusFirstButton, useFocusRescue } from '../ui/use-focus-rescue.ts'
import { FollowUpRow } from './FollowUpRow.tsx'
import { newsOf, rowsOf, summaryOf, waitingIn } from './follow-up-listing.ts'
import { RunNotes } from './RunPlace.tsx'
import { useCardFold } from './use-card-fold.ts'
import { usePlanAction } from './use-plan.ts'

/** A session's suggestions, and the tasks that were started from it. */
export function FollowUpsCard({ sessionId, view }: { sessionId: string; view: FollowUpsView }) {
  const text = useText()
  const { suggestions, problem, started } = view
  const own = useTask(sessionId)
  const summary = useLinkState(({ tasks }) => summaryOf(text, view, tasks))
  const hasBusyRun = useLinkState(({ tasks }) => started.some((id) => isBusy(tasks.get(id))))
  const [startAll, dismissal] = [usePlanAction(), usePlanAction()]
  const [rows, waiting] = [rowsOf(view), waitingIn(view)]
  const [isOpen, setOpen] = useCardFold(sessionId, {
    news: newsOf(view),
    phase: own?.phase ?? 'idle',
    isOfInterest: waiting.length > 0 || hasBusyRun,
  })
  const [notes, setNotes] = useState<string[][]>([])
  const showNotes = useCallback((added: string[]) => {
    setNotes((all) => [...all, added])
    return () => setNotes((all) => all.filter((kept) => kept !== added))
  }, [])
  const [card, setCard] = useState<HTMLElement | null>(null)
  useFocusRescue(card, focusFirstButton)

  const request = (action: FollowUpsAction) => ({ followUps: { sessionId, action } })
  const heading = (
    <>
      <Icon name="followUp" />
      <strong>{text.followUps.title}</strong> <span className="tc-hint tc-one-line">{summary}</span>
    </>
  )

  return (
    <section
      ref={setCard}
      className="tc-bar tc-follow-ups"
      aria-label={text.followUps.title}
      data-crowded={isBusy(own)}
    >
      <output className="tc-unseen">{summary}</output>
      <div className="tc-follow-ups-head">
        {rows.length > 0 ? (
          <Fold isOpen={isOpen} onFold={setOpen}>
            {heading}
          </Fold>
        ) : (
          <p>{heading}</p>
        )}
        {isOpen && suggestions && waiting.length > 1 && (
          <Button
            isEnabled={startAll.isReady}
            onPress={() => void startAll.send(request({ op: 'startAll', turn: suggestions.turn }))}
          >
            {text.followUps.startAll}
          </Button>
        )}
        {(waiting.length > 0 || problem) && (
          <IconButton
            icon="close"
            label={waiting.length > 0 && !problem ? text.followUps.dismiss : text.dismiss}
            isEnabled={dismissal.isReady}
            onPress={() => void dismissal.send(request({ op: 'dismiss' }))}
          />
        )}
      </div>
      <div className="tc-follow-ups-body">
        <Warnings sentences={[problem, waiting.length > 0 ? startAll.error : null, dismissal.error]} />
        {isOpen && rows.length > 0 && (
          <ul>
            {rows.map((row) => (
              <FollowUpRow
                key={row.key}
                parentId={sessionId}
                row={row}
                isStartingAll={startAll.isPending}
                onNotes={showNotes}
              />
            ))}
          </ul>
        )}
        <RunNotes notes={notes.flat()} />
      </div>
    </section>
  )
}
