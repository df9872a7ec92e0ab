import { type KeyboardEvent, useCallback, useId, useMemo, useState } from 'react'
import { CardEditor } from './CardEditor.tsx'
import { CardMenu } from './CardMenu.tsx'
import type { CardIntent } from './CardView.tsx'
import { Column } from './Column.tsx'
import { AddColumn } from './LineForm.tsx'
import { withMove, withOnly } from './places.ts'
import { StartDialog } from './StartDialog.tsx'
import { Toolbar } from './Toolbar.tsx'
import { Trash } from './Trash.tsx'
import { useBoard, useBoardLink, useBoardText } from './use-board.ts'
import { useActiveCard, useKeptFocus } from './use-card-focus.ts'
import { useCardKeys } from './use-card-keys.ts'

type Layer = { kind: 'trash'; opener: HTMLElement } | CardIntent

const cardIdAt = (target: EventTarget) => (target as Element).closest<HTMLElement>('[data-card]')?.dataset.card

/** With Ctrl or ⌘ held. ⌘Y is the browser's history. */
function reversalFor({ key, shiftKey, ctrlKey }: KeyboardEvent): 'undo' | 'redo' | undefined {
  if (key.toLowerCase() === 'z') return shiftKey ? 'redo' : 'undo'
  return key.toLowerCase() === 'y' && ctrlKey ? 'redo' : undefined
}

export function Board() {
  const link = useBoardLink()
  const text = useBoardText()
  const { columns: saved, moves, found } = useBoard((state) => state)
  const [board, setBoard] = useState<HTMLElement | null>(null)
  const [selection, setSelection] = useState<ReadonlySet<string> | null>(null)
  const [layer, setLayer] = useState<Layer | null>(null)
  const [addingTo, setAddingTo] = useState<string | null>(null)
  const hintId = useId()

  const whole = useMemo(() => moves.reduce(withMove, saved), [saved, moves])
  const shown = useMemo(() => withOnly(whole, found.cardIds), [whole, found.cardIds])
  const { activeId, setActiveId, wanted, goTo } = useActiveCard(board)
  const { columns, carriedId, handleKey: handleCardKey, drop, putBack } = useCardKeys(shown, goTo)
  useKeptFocus(board, columns, activeId, layer !== null)
  // What was being typed into a column that someone deletes goes on in the first one.
  if (addingTo && !columns.some(({ id }) => id === addingTo)) setAddingTo(columns[0]?.id ?? null)

  const close = useCallback(() => setLayer(null), [])
  const handleIntent = useCallback((intent: CardIntent) => {
    if (intent.kind !== 'select') {
      return setLayer((now) =>
        now?.kind === 'menu' && now.opener === intent.opener && intent.kind === 'menu' ? null : intent,
      )
    }
    setSelection((now) => {
      const next = new Set(now)
      if (!next.delete(intent.card.id)) next.add(intent.card.id)
      return next
    })
  }, [])

  /** True when the key was used. */
  function act(event: KeyboardEvent): boolean {
    const { key, ctrlKey, metaKey, altKey } = event
    const target = event.target as HTMLElement
    if (target.matches('input, textarea') || (layer && layer.kind !== 'trash') || altKey) return false
    if (ctrlKey || metaKey) {
      const op = reversalFor(event)
      if (!op) return false
      if (carriedId) putBack()
      else void link.reverse(op)
      return true
    }
    const cardId = target.matches('.tc-card-face') ? cardIdAt(target) : undefined
    const selects = selection !== null && key === ' '
    if (cardId && !selects && handleCardKey(event, cardId)) return true
    if (cardId && (selects || key === 'Enter')) target.click()
    else if (cardId && (key === 'Delete' || key === 'Backspace') && !carriedId && !event.repeat) {
      void link.edit({ op: 'deleteCards', cardIds: [cardId] }, text.trashed(1))
    } else if (selection && key === 'Escape') setSelection(null)
    else return false
    return true
  }

  return (
    // oxlint-disable-next-line jsx-a11y/no-static-element-interactions -- events bubble here from the controls inside
    <div
      ref={setBoard}
      className="tc-board"
      tabIndex={-1}
      onKeyDown={(event) => {
        if (!act(event)) return
        event.preventDefault()
        event.stopPropagation()
      }}
      onFocus={({ target, currentTarget }) => {
        if (currentTarget.contains(target)) setActiveId(cardIdAt(target))
      }}
      // A card that changes columns loses the focus for a moment, to nothing.
      onBlur={({ relatedTarget }) => relatedTarget && putBack()}
      onPointerDown={putBack}
    >
      <Toolbar
        columns={columns}
        selection={selection}
        onSelect={setSelection}
        onTrash={(opener) => setLayer({ kind: 'trash', opener })}
      />
      <p id={hintId} hidden>
        {text.moving.hint}
      </p>
      <div className="tc-board-columns">
        {columns.map((column, at) => (
          <Column
            key={column.id}
            column={column}
            total={found.cardIds ? whole[at]?.cards.length : undefined}
            filter={found.filter}
            isAdding={addingTo === column.id}
            menuCardId={layer?.kind === 'menu' ? layer.card.id : undefined}
            {...{ wanted, activeId, carriedId, selection, hintId }}
            onAdd={setAddingTo}
            onDrop={drop}
            onIntent={handleIntent}
          />
        ))}
        <AddColumn />
      </div>
      {layer?.kind === 'trash' && <Trash opener={layer.opener} onClose={close} />}
      {layer?.kind === 'edit' && <CardEditor {...layer} onIntent={handleIntent} onClose={close} />}
      {layer?.kind === 'start' && <StartDialog {...layer} onClose={close} />}
      {layer?.kind === 'menu' && (
        <CardMenu
          key={layer.card.id}
          {...layer}
          columns={columns}
          onMove={drop}
          onIntent={handleIntent}
          onClose={close}
        />
      )}
    </div>
  )
}
