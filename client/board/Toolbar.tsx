import type { BoardColumn, BoardFilter } from '../../generated/types.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Icon } from '../ui/Icon.tsx'
import { type MenuItem, Menu } from '../ui/Menu.tsx'
import type { Anchored } from '../ui/Popup.tsx'
import { useMenu } from '../ui/use-menu.ts'
import { PRIORITIES } from './priorities.ts'
import { useBoard, useBoardLink, useBoardText } from './use-board.ts'

/** Search finds the rarer ones. */
const LABELS_IN_MENU = 30

interface Selecting {
  /** The cards on show. */
  columns: BoardColumn[]
  onSelect: (selection: ReadonlySet<string> | null) => void
}

interface ToolbarProps extends Selecting {
  /** Null unless cards are being selected. */
  selection: ReadonlySet<string> | null
  onTrash: (opener: HTMLElement) => void
}

export function Toolbar({ columns, selection, onSelect, onTrash }: ToolbarProps) {
  const link = useBoardLink()
  const text = useBoardText()
  const { about, filter } = useBoard((state) => state)
  const menu = useMenu(true)
  const { search = '', ...chosen } = filter
  const chosenCount = Object.values(chosen).filter(Boolean).length
  return (
    <div className="tc-board-bar">
      <h2 className="tc-one-line">{about?.title}</h2>
      <label className="tc-board-search">
        <Icon name="search" />
        <input
          className="tc-input"
          type="search"
          aria-label={text.search}
          placeholder={text.search}
          value={search}
          onChange={({ target }) => link.setFilter({ ...filter, search: target.value })}
          // Escape empties the field, and must not go on to stop the turn.
          onKeyDown={(event) => event.key === 'Escape' && event.stopPropagation()}
        />
      </label>
      <IconButton icon="filter" label={text.filter.name(chosenCount)} data-on={chosenCount > 0} {...menu.trigger} />
      <IconButton
        icon="select"
        label={text.select.name}
        aria-pressed={selection !== null}
        data-on={selection !== null}
        onPress={() => onSelect(selection ? null : new Set())}
      />
      <IconButton
        icon="undo"
        label={text.undo}
        isEnabled={Boolean(about?.undoSteps)}
        onPress={() => void link.reverse('undo')}
      />
      <IconButton
        icon="redo"
        label={text.redo}
        isEnabled={Boolean(about?.redoSteps)}
        onPress={() => void link.reverse('redo')}
      />
      <IconButton icon="trash" label={text.trash.name} aria-haspopup="dialog" onPress={onTrash} />
      {menu.anchor && <FilterMenu anchor={menu.anchor} onClose={menu.close} />}
      {selection && <SelectionBar columns={columns} selection={selection} onSelect={onSelect} />}
    </div>
  )
}

function FilterMenu(place: Anchored) {
  const link = useBoardLink()
  const text = useBoardText()
  const { filter, labels } = useBoard((state) => state)

  /** Choosing it again takes it back. */
  function item<Part extends keyof BoardFilter>(label: string, part: Part, value: BoardFilter[Part], at: number) {
    const isChecked = filter[part] === value
    const choose = () => link.setFilter({ ...filter, [part]: isChecked ? undefined : value })
    return { label, isChecked, startsGroup: at === 0, choose }
  }

  const items: MenuItem[] = [
    { label: text.filter.all, isChecked: !Object.values(filter).some(Boolean), choose: () => link.setFilter({}) },
    item(text.overdue, 'overdue', true, 0),
    ...PRIORITIES.map((priority, at) =>
      item(text.filter.priority(text.priorities[priority]), 'priority', priority, at),
    ),
    ...labels.slice(0, LABELS_IN_MENU).map((label, at) => item(text.filter.label(label), 'label', label, at)),
  ]
  return <Menu {...place} label={text.filter.name(0)} items={items} />
}

/** A selected card that a filter hides is neither counted nor deleted. */
function SelectionBar({ columns, selection, onSelect }: Selecting & { selection: ReadonlySet<string> }) {
  const link = useBoardLink()
  const text = useBoardText()
  const shown = columns.flatMap(({ cards }) => cards)
  const cardIds = shown.filter((id) => selection.has(id))

  async function deleteSelected(): Promise<void> {
    if (await link.edit({ op: 'deleteCards', cardIds }, text.trashed(cardIds.length))) onSelect(null)
  }

  return (
    <div className="tc-board-selection">
      <span aria-live="polite">{text.select.count(cardIds.length)}</span>
      <Button look="quiet" onPress={() => onSelect(new Set(shown))}>
        {text.select.all}
      </Button>
      <Button onPress={() => onSelect(null)}>{text.cancel}</Button>
      <Button look="primary" isEnabled={cardIds.length > 0} onPress={() => void deleteSelected()}>
        {text.delete}
      </Button>
    </div>
  )
}
