import { useEffect } from 'react'

const areas = new WeakSet<EventTarget>()

/**
 * Calls `refocus` when a focused element of ours in `area` is removed, which drops the focus to the page's top.
 * Of areas within each other, the innermost that remains does it.
 */
export function useFocusRescue(area: HTMLElement | null, refocus: (area: HTMLElement) => void): void {
  useEffect(() => {
    if (!area) return
    let focused: Element | null = null
    let around: Element[] = []
    function remember(event: Event): void {
      focused = document.activeElement?.closest('.tc-root') ? document.activeElement : null
      around = event.composedPath().filter((target): target is Element => areas.has(target))
    }
    // Chromium blurs an element just before removing it, so look once that is over.
    const forget = () => queueMicrotask(() => {
      if (focused?.isConnected && focused !== document.activeElement) focused = null
    })
    const observer = new MutationObserver(() => {
      if (!focused || focused.isConnected) return
      focused = null
      const isInnermost = around.find(({ isConnected }) => isConnected) === area
      if (isInnermost && document.activeElement === document.body) refocus(area)
    })

    areas.add(area)
    area.addEventListener('focusin', remember)
    area.addEventListener('focusout', forget)
    observer.observe(area, { childList: true, subtree: true })
    return () => {
      areas.delete(area)
      area.removeEventListener('focusin', remember)
      area.removeEventListener('focusout', forget)
      observer.disconnect()
    }
  }, [area, refocus])
}

export function focusFirstButton(area: HTMLElement): void {
  area.querySelector('button')?.focus()
}
