import { useCallback, useState } from 'react'

/** A menu's open state. It closes by itself when there is no longer anything to choose. */
export function useMenu(isAvailable: boolean) {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null)
  const close = useCallback(() => setAnchor(null), [])
  if (anchor && !isAvailable) close()
  return {
    anchor,
    close,
    /** The props of the button that opens it. */
    trigger: {
      'aria-haspopup': 'menu' as const,
      'aria-expanded': anchor !== null,
      'onPress': (button: HTMLElement) => setAnchor(anchor ? null : button),
    },
  }
}
