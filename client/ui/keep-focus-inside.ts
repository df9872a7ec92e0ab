import type { KeyboardEvent } from 'react'

const STOPS = 'button, textarea, input:not([type="radio"]), input:checked, [tabindex="0"]'

/** Makes Tab go round within the element that listens. */
export function keepFocusInside(event: KeyboardEvent<HTMLElement>): void {
  if (event.key !== 'Tab') return
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>(STOPS)]
  if (event.shiftKey) stops.reverse()
  const isOnPanel = !stops.some((stop) => stop === event.target)
  if (event.target !== stops.at(-1) && !isOnPanel) return
  event.preventDefault()
  stops[0]?.focus()
}
