import { type KeyboardEvent, type ReactNode, useLayoutEffect, useState } from 'react'
import { createPortal } from 'react-dom'
import { keepFocusInside } from './keep-focus-inside.ts'
import { useFocusRescue } from './use-focus-rescue.ts'

interface DialogProps {
  label: string
  /** Gets the focus back. */
  opener: HTMLElement
  onClose: () => void
  children: ReactNode
}

/** Not a modal `<dialog>`, which would make our menus in the body inert. */
export function Dialog({ label, opener, onClose, children }: DialogProps) {
  const [panel, setPanel] = useState<HTMLElement | null>(null)
  useFocusRescue(panel, focusItself)
  useLayoutEffect(() => panel?.focus(), [panel])
  useLayoutEffect(() => () => opener.focus(), [opener])

  function handleKey(event: KeyboardEvent<HTMLElement>): void {
    keepFocusInside(event)
    if (event.key !== 'Escape') return
    event.preventDefault()
    event.stopPropagation()
    onClose()
  }

  return createPortal(
    <div className="tc-root tc-overlay" role="presentation" onKeyDown={handleKey}>
      <div className="tc-mask" aria-hidden="true" onClick={onClose} />
      {/* oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- see above */}
      <div ref={setPanel} className="tc-dialog" role="dialog" aria-modal="true" aria-label={label} tabIndex={-1}>
        {children}
      </div>
    </div>,
    document.body,
  )
}

function focusItself(panel: HTMLElement): void {
  panel.focus()
}
