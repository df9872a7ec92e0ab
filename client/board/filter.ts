import type { BoardColumn, Card, Priority } from '../../generated/types.ts'

export const PRIORITIES: Priority[] = ['high', 'medium', 'low']

/** A card must meet every part that is set. */
export interface Filter {
  search?: string
  priority?: Priority
  label?: string
  overdue?: true
}

export const isFiltering = (filter: Filter) => Object.values(filter).some(Boolean)

/** As a due date is written, in the browser's time zone. */
export function today(): string {
  const now = new Date()
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10)
}

/** The last column holds finished work, which is never late. */
export const isLastOf = (columns: BoardColumn[], at: number) => at > 0 && at === columns.length - 1

export const isPastDue = ({ dueDate }: Card, day: string) => dueDate !== '' && dueDate < day

const fold = (text: string) => text.normalize('NFKC').toLowerCase()
const foldedCards = new WeakMap<Card, string>()

function wordsOf(card: Card): string {
  const words = foldedCards.get(card) ?? fold(`${card.title}\n${card.note}\n${card.label}`)
  foldedCards.set(card, words)
  return words
}

export function filtered(columns: BoardColumn[], cards: ReadonlyMap<string, Card>, filter: Filter, day: string) {
  if (!isFiltering(filter)) return columns
  const { search = '', priority, label, overdue } = filter
  const words = fold(search).split(/\s+/).filter(Boolean)
  return columns.map((column, at) => {
    const matches = (card: Card | undefined) =>
      card !== undefined &&
      (!priority || card.priority === priority) &&
      (!label || card.label === label) &&
      (!overdue || (isPastDue(card, day) && !isLastOf(columns, at))) &&
      words.every((word) => wordsOf(card).includes(word))
    return { ...column, cards: column.cards.filter((id) => matches(cards.get(id))) }
  })
}

/** The most used first. */
export function labelsOf(columns: BoardColumn[], cards: ReadonlyMap<string, Card>): string[] {
  const uses = new Map<string, number>()
  for (const id of columns.flatMap((column) => column.cards)) {
    const label = cards.get(id)?.label
    if (label) uses.set(label, (uses.get(label) ?? 0) + 1)
  }
  return [...uses].toSorted((a, b) => b[1] - a[1]).map(([label]) => label)
}
