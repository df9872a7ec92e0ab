import { useEffect } from 'react'

/** Calls `refocus` when a focused element of ours in `area` is removed, which drops the focus to the page's top. */
export function useFocusRescue(area: HTMLElement | null, refocus: (area: HTMLElement) => void): void {
  useEffect(() => {
    if (!area) return
    let focused: Element | null = null
    const remember = () => (focused = document.activeElement?.closest('.tc-root') ? document.activeElement : null)
    // Chromium blurs an element just before removing it, so look once that is over.
    const forget = () => queueMicrotask(() => {
      if (focused?.isConnected && focused !== document.activeElement) focused = null
    })
    const observer = new MutationObserver(() => {
      if (!focused || focused.isConnected) return
      focused = null
      if (document.activeElement === document.body) refocus(area)
    })

    area.addEventListener('focusin', remember)
    area.addEventListener('focusout', forget)
    observer.observe(area, { childList: true, subtree: true })
    return () => {
      area.removeEventListener('focusin', remember)
      area.removeEventListener('focusout', forget)
      observer.disconnect()
    }
  }, [area, refocus])
}
