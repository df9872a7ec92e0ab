import { conversationOf } from '../dsh/conversation.ts'

/** DSH's shortcuts all need a modifier, and browsers leave this key to the page. On a Mac it is marked ⏯. */
export const SHORTCUT = 'F8'

/** Pause, or Resume during a pause, in the conversation around `element`. Else in the first one on show. */
export function toggleButtonNear(element: Element | null): HTMLElement | undefined {
  const area = conversationOf(element) ?? document
  const buttons = area.querySelectorAll<HTMLElement>(`.tc-controls [aria-keyshortcuts="${SHORTCUT}"]`)
  return [...buttons].find((button) => button.offsetParent !== null)
}

/** The key presses the button, so it too asks before it runs a held call. */
export function listenForShortcut(): () => void {
  function handleKey(event: KeyboardEvent): void {
    const hasModifier = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey
    // An input method and DSH's terminal have their own use for the key.
    if (event.key !== SHORTCUT || hasModifier || event.repeat || event.isComposing || event.defaultPrevented) return
    if (document.activeElement?.closest('[aria-modal="true"]')) return
    event.preventDefault()
    toggleButtonNear(document.activeElement)?.click()
  }

  document.addEventListener('keydown', handleKey)
  return () => document.removeEventListener('keydown', handleKey)
}
