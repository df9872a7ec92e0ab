import { type ReactNode, useEffect, useRef } from 'react'
import { useText } from '../services.ts'
import { IconButton } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { useBoardLink } from './use-board.ts'

export interface SheetPlace {
  opener: HTMLElement
  onClose: () => void
}

/** A dialog with a heading. Its first field gets the focus. */
export function Sheet({ title, children, ...place }: SheetPlace & { title: string; children: ReactNode }) {
  const sheet = useRef<HTMLDivElement>(null)
  const { close } = useText().overview
  const link = useBoardLink()
  // A sheet shows the refusals of its own edits only.
  useEffect(() => link.state.update({ refusal: null }), [link])
  // After the dialog has taken it for itself.
  useEffect(() => queueMicrotask(() => sheet.current?.querySelector('input')?.focus()), [])
  return (
    <Dialog label={title} {...place}>
      <div ref={sheet} className="tc-sheet">
        <div className="tc-sheet-head">
          <h2>{title}</h2>
          <IconButton icon="close" label={close} onPress={place.onClose} />
        </div>
        {children}
      </div>
    </Dialog>
  )
}
