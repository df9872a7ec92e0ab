import { useEffect, useState } from 'react'
import type { BoardColumn, WorkspaceChoice } from '../../generated/types.ts'
import { Menu, type MenuItem } from '../ui/Menu.tsx'
import { useIsWorking } from './CardRun.tsx'
import type { CardIntent } from './CardView.tsx'
import { type Move, moveTo, placeOf } from './places.ts'
import { useBoard, useBoardLink, useBoardText } from './use-board.ts'

interface CardMenuProps extends CardIntent {
  columns: BoardColumn[]
  onMove: (move: Move) => void
  onIntent: (intent: CardIntent) => void
  onClose: () => void
}

export function CardMenu({ card: opened, opener, columns, onMove, onIntent, onClose }: CardMenuProps) {
  const link = useBoardLink()
  const text = useBoardText()
  const cardId = opened.id
  const card = useBoard(({ cards }) => cards.get(cardId)) ?? opened
  const isWorking = useIsWorking(card.task)
  const [workspaces, setWorkspaces] = useState<WorkspaceChoice[]>()
  const place = placeOf(columns, cardId)
  const own = place && columns[place.column]
  const [openedIn] = useState(own?.id)
  // Its button goes with a card that someone else moves away.
  const hasGone = !own || own.id !== openedIn
  useEffect(() => void (hasGone && onClose()), [hasGone, onClose])
  if (hasGone) return null

  async function listWorkspaces(): Promise<void> {
    const { reply, view } = await link.ask({ op: 'listWorkspaces' })
    if (reply.ok) return setWorkspaces(view?.workspaces)
    link.state.update({ refusal: reply.error })
    onClose()
  }

  if (workspaces) {
    const items: MenuItem[] = workspaces.map(({ id, title }) => ({
      label: title,
      choose: () => void link.edit({ op: 'moveCardToWorkspace', cardId, workspaceId: id }, text.card.movedAway(title)),
    }))
    if (items.length === 0) items.push({ label: text.card.noWorkspace, isEnabled: false })
    return <Menu key="workspaces" anchor={opener} label={text.card.toWorkspace} items={items} onClose={onClose} />
  }

  const mover = (label: string, column: BoardColumn, index: number) => ({
    label,
    choose: () => onMove(moveTo(cardId, column, index)),
  })
  const items: MenuItem[] = [
    { label: text.card.edit, choose: () => onIntent({ kind: 'edit', card, opener }) },
    {
      label: `${card.task ? text.start.again : text.start.name}…`,
      isEnabled: !isWorking,
      choose: () => onIntent({ kind: 'start', card, opener }),
    },
    { label: text.card.duplicate, choose: () => void link.edit({ op: 'duplicateCard', cardId }) },
    { ...mover(text.card.up, own, place.index - 1), isEnabled: place.index > 0, startsGroup: true },
    { ...mover(text.card.down, own, place.index + 1), isEnabled: place.index < own.cards.length - 1 },
    ...columns.filter((column) => column !== own).map((column) => mover(text.card.to(column.title), column, Infinity)),
    { label: `${text.card.toWorkspace}…`, staysOpen: true, choose: () => void listWorkspaces() },
    {
      label: text.delete,
      startsGroup: true,
      choose: () => void link.edit({ op: 'deleteCards', cardIds: [cardId] }, text.trashed(1)),
    },
  ]
  return <Menu anchor={opener} label={text.card.menu(card.title)} items={items} onClose={onClose} />
}
