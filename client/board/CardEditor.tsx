import { type CSSProperties, type FormEvent, type KeyboardEvent, useId, useState } from 'react'
import type { Card, CardFields } from '../../generated/types.ts'
import { Button } from '../ui/Button.tsx'
import { Warnings } from '../ui/Note.tsx'
import { Segments } from '../ui/Segments.tsx'
import { CardRun } from './CardRun.tsx'
import type { CardIntent } from './CardView.tsx'
import { placeOf } from './places.ts'
import { PRIORITIES } from './priorities.ts'
import { Sheet } from './Sheet.tsx'
import { useBoard, useBoardLink, useBoardText, useDraft } from './use-board.ts'

type Fields = Required<CardFields>

const COLORS = {
  red: '#ef4444',
  orange: '#f97316',
  yellow: '#eab308',
  green: '#22c55e',
  blue: '#3b82f6',
  purple: '#a855f7',
  grey: '#6b7280',
}

function fieldsOf({ title, note, label, priority, color, dueDate }: Card): Fields {
  return { title, note, label, priority: priority ?? '', color, dueDate }
}

interface CardEditorProps extends CardIntent {
  onIntent: (intent: CardIntent) => void
  onClose: () => void
}

/** Untouched fields follow other people's edits, and are never sent. Only Cancel throws typed text away. */
export function CardEditor({ card: opened, opener, onIntent, onClose }: CardEditorProps) {
  const link = useBoardLink()
  const text = useBoardText()
  const { cards, columns, labels, refusal } = useBoard((state) => state)
  const [draft, setDraft] = useDraft<{ typed: CardFields; over: CardFields }>(`card:${opened.id}`)
  const [isSaving, setSaving] = useState(false)
  const labelsId = useId()
  const card = cards.get(opened.id) ?? opened
  const hasGone = !placeOf(columns, card.id)
  const saved = fieldsOf(card)
  const fields = { ...saved, ...draft?.typed }
  const changed = (Object.keys(saved) as (keyof Fields)[]).filter((name) => fields[name] !== saved[name])
  const contested = changed.filter((name) => draft?.over[name] !== saved[name])
  const canSave = fields.title.trim() !== '' && !isSaving

  function set(name: keyof Fields, value: string): void {
    const typed = value === saved[name] ? {} : { [name]: value }
    setDraft((now) => {
      const { [name]: _, ...others } = now?.typed ?? {}
      const over = now?.typed[name] === undefined ? saved[name] : now.over[name]
      return { typed: { ...others, ...typed }, over: { ...now?.over, [name]: over } }
    })
  }
  const field = (name: keyof Fields) => ({
    className: 'tc-input',
    value: fields[name],
    readOnly: isSaving,
    onChange: ({ target }: { target: { value: string } }) => set(name, target.value),
  })

  function discard(): void {
    setDraft(() => undefined)
    onClose()
  }

  /** Resolves with whether the host has all that was typed. */
  async function save(): Promise<boolean> {
    if (!canSave) return false
    if (changed.length === 0 && !hasGone) return true
    const changes = Object.fromEntries(changed.map((name) => [name, fields[name]]))
    setSaving(true)
    const isSaved = await link.edit(
      hasGone ? { op: 'addCard', fields } : { op: 'updateCard', cardId: card.id, fields: changes },
    )
    setSaving(false)
    if (isSaved) setDraft(() => undefined)
    return isSaved
  }

  function submit(event: FormEvent): void {
    event.preventDefault()
    void save().then((isSaved) => isSaved && onClose())
  }
  const start = () => void save().then((isSaved) => isSaved && onIntent({ kind: 'start', card, opener }))

  function handleKey(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) event.stopPropagation()
    else if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) submit(event)
  }

  const names = text.fields
  return (
    <Sheet title={text.card.editing} opener={opener} onClose={onClose}>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- keys bubble here from the fields */}
      <form onSubmit={submit} onKeyDown={handleKey}>
        <div className="tc-sheet-body">
          <label className="tc-field">
            {names.title}
            <input autoComplete="off" {...field('title')} />
          </label>
          <label className="tc-field">
            {names.note}
            <textarea {...field('note')} />
          </label>
          <div className="tc-sheet-pairs">
            <label className="tc-field">
              {names.label}
              <input list={labelsId} autoComplete="off" {...field('label')} />
            </label>
            <label className="tc-field">
              {names.dueDate}
              <input type="date" max="9999-12-31" {...field('dueDate')} />
            </label>
            <div className="tc-field">
              {names.priority}
              <Segments
                label={names.priority}
                options={[
                  ['', text.none],
                  ...PRIORITIES.toReversed().map((it): [string, string] => [it, text.priorities[it]]),
                ]}
                value={fields.priority}
                onChange={(value) => set('priority', value)}
              />
            </div>
            <div className="tc-field">
              {names.color}
              <Swatches saved={saved.color} value={fields.color} onChange={(value) => set('color', value)} />
            </div>
          </div>
          <datalist id={labelsId}>
            {labels.map((label) => (
              <option key={label}>{label}</option>
            ))}
          </datalist>
          {card.task && !hasGone && <CardRun cardId={card.id} task={card.task} onStart={start} />}
        </div>
        <Warnings
          sentences={[
            refusal,
            hasGone ? text.card.hasGone : null,
            ...contested.map((name) => text.card.contested(names[name])),
          ]}
        />
        <div className="tc-form-actions">
          {!card.task && !hasGone && (
            <Button isEnabled={canSave} onPress={start}>
              {text.start.name}…
            </Button>
          )}
          <Button onPress={discard}>{text.cancel}</Button>
          <Button type="submit" look="primary" isEnabled={canSave}>
            {hasGone ? text.card.saveAsNew : text.save}
          </Button>
        </div>
      </form>
    </Sheet>
  )
}

/** The model or an import may have given the card a colour that is not on offer. */
function Swatches({ saved, value, onChange }: { saved: string; value: string; onChange: (color: string) => void }) {
  const text = useBoardText()
  const group = useId()
  const names = new Map([['', text.none]])
  for (const [name, color] of Object.entries(COLORS)) names.set(color, text.colors[name as keyof typeof COLORS])
  if (!names.has(saved)) names.set(saved, saved)
  return (
    <div className="tc-swatches" role="radiogroup" aria-label={text.fields.color}>
      {[...names].map(([color, name]) => (
        <input
          key={color}
          type="radio"
          name={group}
          aria-label={name}
          title={name}
          checked={color === value}
          style={{ '--tc-card-color': color || undefined } as CSSProperties}
          onChange={() => onChange(color)}
        />
      ))}
    </div>
  )
}
