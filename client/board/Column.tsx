import { useEffect, useId, useRef, useState } from 'react'
import type { BoardColumn, BoardFilter } from '../../generated/types.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Icon } from '../ui/Icon.tsx'
import { Menu } from '../ui/Menu.tsx'
import { useMenu } from '../ui/use-menu.ts'
import { type CardIntent, CardView } from './CardView.tsx'
import { LineForm } from './LineForm.tsx'
import type { Move } from './places.ts'
import { Rows } from './Rows.tsx'
import { useBoard, useBoardLink, useBoardText } from './use-board.ts'
import { useDropZone } from './use-drop-zone.ts'

interface ColumnProps {
  column: BoardColumn
  /** Set while a filter may hide some of its cards. */
  total: number | undefined
  isAdding: boolean
  /** The one that chose its cards. */
  filter: BoardFilter
  /** A new object each time that a key leads to a card. */
  wanted: { cardId: string } | undefined
  activeId: string | undefined
  carriedId: string | undefined
  menuCardId: string | undefined
  selection: ReadonlySet<string> | null
  hintId: string
  onAdd: (columnId: string | null) => void
  onDrop: (move: Move) => void
  onIntent: (intent: CardIntent) => void
}

export function Column(props: ColumnProps) {
  const { column, total, isAdding, activeId, carriedId, menuCardId, selection, hintId, onAdd, onIntent } = props
  const link = useBoardLink()
  const text = useBoardText()
  const { zone, scroller, rows, gap } = useDropZone(column, props.onDrop)
  const titleId = useId()
  const ids = column.cards
  // Tab stops at one card of each column. The arrow keys reach the rest.
  const tabStop = Math.max(0, ids.indexOf(activeId ?? ''))

  // oxlint-disable-next-line react/exhaustive-effect-dependencies -- new results start at the top
  useEffect(() => void scroller.current?.scrollTo(0, 0), [scroller, props.filter])
  // The browser's own scroll can fall short of a far card, since the rows above it are not measured yet.
  const reached = useRef(props.wanted)
  useEffect(() => {
    const index = props.wanted === reached.current ? -1 : ids.indexOf(props.wanted?.cardId ?? '')
    reached.current = props.wanted
    if (index >= 0) rows.current?.scrollToIndex(index, { align: 'nearest' })
  }, [rows, ids, props.wanted])

  async function addCard(title: string): Promise<boolean> {
    const notice = total === undefined ? null : text.card.addedUnderFilter
    const isAdded = await link.edit({ op: 'addCard', columnId: column.id, fields: { title } }, notice)
    if (isAdded) requestAnimationFrame(() => rows.current?.scrollToIndex(Number.MAX_SAFE_INTEGER, { align: 'end' }))
    return isAdded
  }

  return (
    <section ref={zone} className="tc-column" aria-labelledby={titleId} data-over={gap !== null}>
      <ColumnHead column={column} total={total} titleId={titleId} />
      <div ref={scroller} className="tc-column-cards">
        <Rows ref={rows} ids={ids} rowHeight={64} keepMounted={ids.length > 0 ? [tabStop] : []}>
          {(id, index) => (
            <CardView
              key={id}
              cardId={id}
              isTabStop={index === tabStop}
              isCarried={id === carriedId}
              isSelected={selection?.has(id)}
              hasMenu={id === menuCardId}
              dropEdge={gap === index + 1 ? 'below' : gap === 0 && index === 0 ? 'above' : undefined}
              {...{ hintId, onIntent }}
            />
          )}
        </Rows>
        {ids.length === 0 && Boolean(total) && <p className="tc-board-empty">{text.filter.noMatch}</p>}
      </div>
      {isAdding && (
        <LineForm label={text.card.title} name="card" staysOpen save={addCard} onClose={() => onAdd(null)} />
      )}
      <Button look="quiet" onPress={() => onAdd(column.id)}>
        <Icon name="plus" />
        {text.card.add}
      </Button>
    </section>
  )
}

function ColumnHead({ column, total, titleId }: Pick<ColumnProps, 'column' | 'total'> & { titleId: string }) {
  const link = useBoardLink()
  const text = useBoardText().column
  const heir = useBoard(({ columns }) => columns.find(({ id }) => id !== column.id)?.title)
  const menu = useMenu(true)
  const [isRenaming, setRenaming] = useState(false)
  const { id: columnId, title, cards } = column
  const items = [
    { label: text.rename, choose: () => setRenaming(true) },
    {
      label: text.delete,
      hint: heir !== undefined && (total ?? cards.length) > 0 ? text.cardsMoveTo(heir) : undefined,
      isEnabled: heir !== undefined,
      choose: () => void link.edit({ op: 'deleteColumn', columnId }, text.deleted),
    },
  ]
  return (
    <div className="tc-column-head">
      <h3 id={titleId} className="tc-one-line" title={title} hidden={isRenaming}>
        {title}
      </h3>
      {isRenaming ? (
        <LineForm
          label={text.title}
          name={`column:${columnId}`}
          initial={title}
          save={(line) => link.edit({ op: 'renameColumn', columnId, title: line })}
          onClose={() => setRenaming(false)}
        />
      ) : (
        <span className="tc-hint">{total === undefined ? cards.length : `${cards.length} / ${total}`}</span>
      )}
      <IconButton icon="more" label={text.menu(title)} {...menu.trigger} />
      {menu.anchor && <Menu anchor={menu.anchor} label={text.menu(title)} items={items} onClose={menu.close} />}
    </div>
  )
}
