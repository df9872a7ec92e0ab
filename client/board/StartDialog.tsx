import { type FormEvent, useEffect, useRef, useState } from 'react'
import { Field } from '../controls/CommandForm.tsx'
import { useText } from '../services.ts'
import { Button } from '../ui/Button.tsx'
import { Warnings } from '../ui/Note.tsx'
import type { CardIntent } from './CardView.tsx'
import { Sheet, type SheetPlace } from './Sheet.tsx'
import { useBoard, useBoardLink, useBoardText } from './use-board.ts'

export function StartDialog({ card, opener, onClose }: CardIntent & SheetPlace) {
  const link = useBoardLink()
  const { start: text, cancel } = useBoardText()
  const { example } = useText().forms.budget.amount
  const title = useBoard(({ cards }) => cards.get(card.id)?.title) ?? card.title
  const [budget, setBudget] = useState('')
  const [error, setError] = useState<string | null>(null)
  const [isStarting, setStarting] = useState(false)
  const isOpen = useRef(true)
  useEffect(() => () => void (isOpen.current = false), [])

  async function submit(event: FormEvent): Promise<void> {
    event.preventDefault()
    if (isStarting) return
    setStarting(true)
    const previous = card.task?.sessionId
    const { reply } = await link.start({
      op: 'startCard',
      cardId: card.id,
      budget: budget.trim() || undefined,
      previous,
    })
    setStarting(false)
    if (reply.ok) link.say(text.started)
    if (!isOpen.current) link.state.update({ refusal: reply.ok ? null : reply.error })
    else if (reply.ok) onClose()
    else setError(reply.error)
  }

  return (
    <Sheet title={card.task ? text.again : text.name} opener={opener} onClose={onClose}>
      <form onSubmit={(event) => void submit(event)}>
        <div className="tc-sheet-body">
          <div>
            <p className="tc-card-title">{title}</p>
            <p className="tc-hint">{card.task ? text.hintAgain : text.hint}</p>
          </div>
          <Field text={{ label: text.budget, example }} value={budget} onChange={setBudget} />
        </div>
        <Warnings sentences={[error]} />
        <div className="tc-form-actions">
          {!isStarting && <Button onPress={onClose}>{cancel}</Button>}
          <Button type="submit" look="primary" isEnabled={!isStarting}>
            {isStarting ? text.starting : text.submit}
          </Button>
        </div>
      </form>
    </Sheet>
  )
}
