import { Fragment, type KeyboardEvent, type ReactNode, useId } from 'react'
import { Icon } from './Icon.tsx'
import { type Anchored, Popup } from './Popup.tsx'

const FIRST_FOCUS = ['[aria-checked="true"]', '.tc-menu-item[aria-disabled="false"]', '.tc-menu-item']

export interface MenuItem {
  label: string
  hint?: string
  tag?: string
  /** Set on every item of a menu that picks one value. */
  isChecked?: boolean
  isEnabled?: boolean
  startsGroup?: boolean
  /** It puts something else in the menu's place. */
  staysOpen?: boolean
  choose?: () => void
}

interface MenuProps extends Anchored {
  label: string
  items: MenuItem[]
  /** What the items are about. */
  children?: ReactNode
}

export function Menu({ anchor, label, items, children, onClose }: MenuProps) {
  const aboutId = useId()

  function handleKey(event: KeyboardEvent): void {
    const buttons = [...event.currentTarget.querySelectorAll<HTMLElement>('.tc-menu-item[aria-disabled="false"]')]
    const at = buttons.findIndex((button) => button === document.activeElement)
    const moves: Record<string, number> = { ArrowDown: (at + 1) % buttons.length, ArrowUp: at - 1, Home: 0, End: -1 }
    const next = moves[event.key]
    if (next !== undefined) buttons.at(next)?.focus()
    else if (event.key === 'Tab') onClose()
    else return
    event.preventDefault()
  }

  return (
    <Popup anchor={anchor} focusOn={FIRST_FOCUS} onKeyDown={handleKey} onClose={onClose}>
      {children && <div id={aboutId} className="tc-popup-about">{children}</div>}
      <div role="menu" aria-label={label} aria-describedby={children ? aboutId : undefined}>
        {items.map((item) => (
          <Fragment key={item.label}>
            {item.startsGroup && <hr />}
            <Item item={item} onClose={onClose} />
          </Fragment>
        ))}
      </div>
    </Popup>
  )
}

function Item({ item, onClose }: { item: MenuItem; onClose: () => void }) {
  const { label, hint, tag, isChecked, isEnabled = true, staysOpen, choose } = item
  return (
    <button
      type="button"
      className="tc-menu-item"
      role={isChecked === undefined ? 'menuitem' : 'menuitemradio'}
      aria-checked={isChecked}
      aria-disabled={!isEnabled}
      tabIndex={-1}
      onClick={() => {
        if (!isEnabled) return
        if (!staysOpen) onClose()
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
