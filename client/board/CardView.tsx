import { draggable } from '@atlaskit/pragmatic-drag-and-drop/adapter/element-adapter'
import { type CSSProperties, memo, useEffect, useState } from 'react'
import type { Card } from '../../generated/types.ts'
import { clip } from '../text/format.ts'
import { IconButton } from '../ui/Button.tsx'
import { Icon } from '../ui/Icon.tsx'
import { CardRun } from './CardRun.tsx'
import { useBoard, useBoardText } from './use-board.ts'

/** More than the two lines that a card shows of its note. */
const NOTE_START = 200

export interface CardIntent {
  kind: 'edit' | 'menu' | 'start' | 'select'
  /** As it was at that moment. */
  card: Card
  opener: HTMLElement
}

interface CardViewProps {
  cardId: string
  isTabStop: boolean
  isCarried: boolean
  /** Undefined unless cards are being selected. */
  isSelected: boolean | undefined
  hasMenu: boolean
  dropEdge: 'above' | 'below' | undefined
  hintId: string
  onIntent: (intent: CardIntent) => void
}

export const CardView = memo(function CardView(props: CardViewProps) {
  const { cardId, isTabStop, isCarried, isSelected, hasMenu, dropEdge, hintId, onIntent } = props
  const text = useBoardText()
  const card = useBoard(({ cards }) => cards.get(cardId))
  const isLate = useBoard(({ overdue }) => overdue.has(cardId))
  const [element, setElement] = useState<HTMLElement | null>(null)
  const [isDragged, setDragged] = useState(false)
  useEffect(() => {
    if (!element) return
    const [onDragStart, onDrop] = [() => setDragged(true), () => setDragged(false)]
    return draggable({ element, getInitialData: () => ({ cardId }), onDragStart, onDrop })
  }, [element, cardId])
  if (!card) return null

  const isSelecting = isSelected !== undefined
  const tabIndex = isTabStop ? 0 : -1
  return (
    <div className="tc-card-seat" data-card={cardId} data-drop={dropEdge}>
      <div
        ref={setElement}
        className="tc-card"
        data-state={isDragged ? 'dragged' : isCarried ? 'carried' : isSelected ? 'selected' : undefined}
        style={{ '--tc-card-color': card.color || undefined } as CSSProperties}
      >
        {/* Not a <button>, from which Firefox starts no drag. */}
        {/* oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/no-static-element-interactions -- Board has the keys */}
        <div
          className="tc-card-face"
          role={isSelecting ? 'checkbox' : 'button'}
          aria-checked={isSelected}
          aria-describedby={isSelecting ? undefined : hintId}
          tabIndex={tabIndex}
          onClick={({ currentTarget }) =>
            onIntent({ kind: isSelecting ? 'select' : 'edit', card, opener: currentTarget })
          }
        >
          <span className="tc-card-title">{card.title}</span>
          {card.note && (
            <span className="tc-card-note tc-hint">{clip(card.note.slice(0, 2 * NOTE_START), NOTE_START)}</span>
          )}
          <Facts card={card} isLate={isLate} />
          {isSelecting && <span className="tc-card-check">{isSelected && <Icon name="check" />}</span>}
        </div>
        {!isSelecting && (
          <IconButton
            icon="more"
            label={text.card.menu(clip(card.title, 40))}
            aria-haspopup="menu"
            aria-expanded={hasMenu}
            tabIndex={tabIndex}
            onPress={(opener) => onIntent({ kind: 'menu', card, opener })}
          />
        )}
        {card.task && (
          <CardRun
            cardId={cardId}
            task={card.task}
            isCompact
            onStart={(opener) => onIntent({ kind: 'start', card, opener })}
          />
        )}
      </div>
    </div>
  )
})

function Facts({ card: { priority, label, dueDate }, isLate }: { card: Card; isLate: boolean }) {
  const text = useBoardText()
  const thisYear = useBoard((state) => state.thisYear)
  if (!priority && !label && !dueDate) return null
  const [year = 0, month = 0, day = 0] = dueDate.split('-').map(Number)
  const due = text.date(month, day, year === thisYear ? undefined : year)
  return (
    <span className="tc-card-facts">
      {priority && (
        <span className="tc-tag" data-priority={priority}>
          <Icon name="flag" />
          {text.priorities[priority]}
        </span>
      )}
      {label && (
        <span className="tc-tag">
          <span className="tc-one-line">{label}</span>
        </span>
      )}
      {dueDate && (
        <span className="tc-tag" data-late={isLate}>
          <Icon name="waiting" />
          {isLate ? `${text.overdue} · ${due}` : due}
        </span>
      )}
    </span>
  )
}
