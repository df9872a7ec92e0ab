import type { CallView } from '../../generated/types.ts'
import type { Refusal } from '../link/state.ts'
import type { Text } from './index.ts'

export function formatDuration({ units }: Text, ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000))
  const minutes = Math.floor(seconds / 60)
  if (minutes === 0) return `${seconds} ${units.seconds}`
  if (minutes < 60) return `${minutes} ${units.minutes} ${seconds % 60} ${units.seconds}`
  return `${Math.floor(minutes / 60)} ${units.hours} ${minutes % 60} ${units.minutes}`
}

/** By hand, since the first `Intl` format in a page takes longer than a pause may take to show. Dates are rare. */
export function formatTime({ locale }: Text, ms: number): string {
  const date = new Date(ms)
  const time = [date.getHours(), date.getMinutes()].map((part) => String(part).padStart(2, '0')).join(':')
  if (date.toDateString() === new Date().toDateString()) return time
  return `${date.toLocaleDateString(locale, { month: 'short', day: 'numeric' })} ${time}`
}

/** Cuts between characters, never inside one. */
export function clip(text: string, length: number): string {
  const characters = Array.from(text)
  return characters.length > length ? `${characters.slice(0, length).join('')}…` : text
}

/** A call in a few words, to stand in a sentence. A command or a path can; raw arguments cannot. */
export function briefCall({ name, purpose, detail }: CallView): string {
  const words = (detail.startsWith('{') ? purpose : detail).replaceAll(/\s+/g, ' ').trim()
  return clip(words || name, 60)
}

/** The host's own sentence for a missing choice says what to type, which is no help beside buttons. */
export function explainRefusal(text: Text, { op, error, needConfirmation }: Refusal): string {
  if (op === 'choose') return text.choiceLost(needConfirmation ? text.callGone : error)
  return needConfirmation ? text.callsChanged : error
}

/** Those that apply, on one line. */
export function joinFacts(...facts: (string | false | null | undefined)[]): string {
  return facts.filter(Boolean).join(' · ')
}
