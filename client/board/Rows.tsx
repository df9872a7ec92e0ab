import { forwardRef, type ReactElement } from 'react'
import { type CustomItemComponentProps, Virtualizer, type VirtualizerHandle } from 'virtua'

/** Virtua hides a row until it has measured it, and a hidden card could not take the focus. */
const Row = forwardRef<HTMLLIElement, CustomItemComponentProps>(function Row({ style, children }, ref) {
  return (
    <li ref={ref} style={{ ...style, visibility: undefined }}>
      {children}
    </li>
  )
})

interface RowsProps {
  ids: string[]
  /** A first guess, in pixels. */
  rowHeight: number
  keepMounted?: number[]
  children: (id: string, index: number) => ReactElement
}

/** A list of which only the rows in view are in the page. Its parent scrolls. */
export const Rows = forwardRef<VirtualizerHandle, RowsProps>(function Rows({ ids, rowHeight, ...rest }, ref) {
  return <Virtualizer ref={ref} as="ul" item={Row} data={ids} itemSize={rowHeight} {...rest} />
})
