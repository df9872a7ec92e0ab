import { type KeyboardEvent, type ReactNode, useEffect, useId, useLayoutEffect, useRef } from 'react'
import { createPortal } from 'react-dom'
import { Icon } from './Icon.tsx'
import { placeBeside } from './placement.ts'

export interface MenuItem {
  label: string
  hint?: string
  tag?: string
  /** Set on every item of a menu that picks one value. */
  isChecked?: boolean
  choose?: () => void
}

interface MenuProps {
  anchor: HTMLElement
  label: string
  items: MenuItem[]
  /** What the items are about. */
  children?: ReactNode
  onClose: () => void
}

/** In the body, since DSH's composer clips what overflows it. Closing hands the focus back to `anchor`. */
export function Menu({ anchor, label, items, children, onClose }: MenuProps) {
  const popup = useRef<HTMLDivElement>(null)
  const aboutId = useId()

  useLayoutEffect(() => {
    const element = popup.current
    if (!element) return
    const place = () => placeBeside(element, anchor)
    place()
    const observer = new ResizeObserver(place)
    observer.observe(element)
    observer.observe(document.body)
    const buttons = itemsIn(element)
    const first = buttons.find(({ ariaChecked }) => ariaChecked === 'true') ?? buttons[0]
    first?.focus()
    return () => {
      observer.disconnect()
      if (element.contains(document.activeElement)) anchor.focus()
    }
  }, [anchor])

  useEffect(() => {
    function closeIfOutside({ target }: Event): void {
      if (![popup.current, anchor].some((element) => element?.contains(target as Node))) onClose()
    }
    document.addEventListener('pointerdown', closeIfOutside, true)
    return () => document.removeEventListener('pointerdown', closeIfOutside, true)
  }, [anchor, onClose])

  function handleKey(event: KeyboardEvent): void {
    const buttons = itemsIn(event.currentTarget)
    const at = buttons.findIndex((button) => button === document.activeElement)
    const moves: Record<string, number> = { ArrowDown: (at + 1) % buttons.length, ArrowUp: at - 1, Home: 0, End: -1 }
    const next = moves[event.key]
    if (next !== undefined) buttons.at(next)?.focus()
    else if (event.key === 'Escape' || event.key === 'Tab') onClose()
    else return
    // Escape must not also close the dialog behind the menu, or stop the turn.
    event.preventDefault()
    event.stopPropagation()
  }

  return createPortal(
    // oxlint-disable-next-line jsx-a11y/no-static-element-interactions -- keys bubble here from the menu's items
    <div ref={popup} className="tc-root tc-popup" tabIndex={-1} onKeyDown={handleKey}>
      {children && <div id={aboutId} className="tc-popup-about">{children}</div>}
      <div role="menu" aria-label={label} aria-describedby={children ? aboutId : undefined}>
        {items.map((item) => <Item key={item.label} item={item} onClose={onClose} />)}
      </div>
    </div>,
    document.body,
  )
}

function Item({ item: { label, hint, tag, isChecked, choose }, onClose }: { item: MenuItem; onClose: () => void }) {
  return (
    <button
      type="button"
      className="tc-menu-item"
      role={isChecked === undefined ? 'menuitem' : 'menuitemradio'}
      aria-checked={isChecked}
      tabIndex={-1}
      onClick={(event) => {
        event.stopPropagation()
        onClose()
        choose?.()
      }}
    >
      <span className="tc-menu-line">
        {label}
        {tag && <span className="tc-tag">{tag}</span>}
        {isChecked && <Icon name="check" />}
      </span>
      {hint && <span className="tc-hint">{hint}</span>}
    </button>
  )
}

function itemsIn(popup: Element): HTMLElement[] {
  return [...popup.querySelectorAll<HTMLElement>('.tc-menu-item')]
}
