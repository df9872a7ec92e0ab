import { Button } from '../ui/Button.tsx'
import { Warnings } from '../ui/Note.tsx'
import { Rows } from './Rows.tsx'
import { Sheet, type SheetPlace } from './Sheet.tsx'
import { useBoard, useBoardLink, useBoardText } from './use-board.ts'

const ROW_HEIGHT = 44

export function Trash(place: SheetPlace) {
  const link = useBoardLink()
  const text = useBoardText().trash
  const { cards, trash, refusal } = useBoard((state) => state)
  const purge = (cardIds: string[]) => void link.edit({ op: 'purgeCards', cardIds })
  return (
    <Sheet title={text.name} {...place}>
      {trash.length === 0 && <p className="tc-board-empty">{text.empty}</p>}
      <div className="tc-trash" style={{ height: trash.length * ROW_HEIGHT }}>
        <Rows ids={trash} rowHeight={ROW_HEIGHT}>
          {(cardId) => {
            const title = cards.get(cardId)?.title
            return (
              <fieldset key={cardId} className="tc-trash-row" aria-label={title} style={{ height: ROW_HEIGHT }}>
                <span className="tc-one-line" title={title}>
                  {title}
                </span>
                <Button look="quiet" onPress={() => purge([cardId])}>
                  {text.purge}
                </Button>
                <Button onPress={() => void link.edit({ op: 'restoreCard', cardId })}>{text.restore}</Button>
              </fieldset>
            )
          }}
        </Rows>
      </div>
      <Warnings sentences={[refusal]} />
      {trash.length > 0 && (
        <div className="tc-form-actions">
          <Button onPress={() => purge(trash)}>{text.purgeAll}</Button>
        </div>
      )}
    </Sheet>
  )
}
