import { type KeyboardEvent, type ReactNode, useEffect, useLayoutEffect, useRef } from 'react'
import { createPortal } from 'react-dom'
import { placeBeside } from './placement.ts'

export interface Anchored {
  anchor: HTMLElement
  onClose: () => void
}

interface PopupProps extends Anchored {
  /** What gets the focus: the first of these selectors that matches. */
  focusOn: string[]
  onKeyDown: (event: KeyboardEvent<HTMLElement>) => void
  children: ReactNode
}

/** In the body, since DSH's composer clips what overflows it. Closing hands the focus back to `anchor`. */
export function Popup({ anchor, focusOn, onKeyDown, onClose, children }: PopupProps) {
  const popup = useRef<HTMLDivElement>(null)

  useLayoutEffect(() => {
    const element = popup.current
    if (!element) return
    const place = () => placeBeside(element, anchor)
    place()
    const observer = new ResizeObserver(place)
    observer.observe(element)
    observer.observe(document.body)
    focusOn.map((selector) => element.querySelector<HTMLElement>(selector)).find(Boolean)?.focus()
    return () => {
      observer.disconnect()
      if (element.contains(document.activeElement)) anchor.focus()
    }
  }, [anchor, focusOn])

  useEffect(() => {
    function closeIfOutside({ target }: Event): void {
      if (![popup.current, anchor].some((element) => element?.contains(target as Node))) onClose()
    }
    document.addEventListener('pointerdown', closeIfOutside, true)
    return () => document.removeEventListener('pointerdown', closeIfOutside, true)
  }, [anchor, onClose])

  function handleKey(event: KeyboardEvent<HTMLElement>): void {
    // A key must not also act on the dialog or the composer behind the popup. Escape would stop the turn.
    event.stopPropagation()
    if (event.key !== 'Escape' || event.nativeEvent.isComposing) return onKeyDown(event)
    event.preventDefault()
    onClose()
  }

  return createPortal(
    // oxlint-disable-next-line jsx-a11y/no-static-element-interactions -- events bubble here from the controls inside
    <div
      ref={popup}
      className="tc-root tc-popup"
      tabIndex={-1}
      onKeyDown={handleKey}
      // DSH's composer takes the focus on any click that reaches it.
      onClick={(event) => event.stopPropagation()}
    >
      {children}
    </div>,
    document.body,
  )
}
