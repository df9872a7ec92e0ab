import { dropTargetForElements } from '@atlaskit/pragmatic-drag-and-drop/adapter/element-adapter'
import { useEffect, useLayoutEffect, useRef, useState } from 'react'
import type { VirtualizerHandle } from 'virtua'
import type { BoardColumn } from '../../generated/types.ts'
import { type Move, moveTo } from './places.ts'

/** Lets cards be dropped on a column. `gap` is the number of cards above the pointer, while a drag is over it. */
export function useDropZone(column: BoardColumn, onDrop: (move: Move) => void) {
  const zone = useRef<HTMLElement>(null)
  const scroller = useRef<HTMLDivElement>(null)
  const rows = useRef<VirtualizerHandle>(null)
  const [gap, setGap] = useState<number | null>(null)
  // The column may change during a drag, which registering again would interrupt.
  const latest = useRef({ column, onDrop })
  useLayoutEffect(() => void (latest.current = { column, onDrop }))

  useEffect(() => {
    if (!zone.current) return
    function gapAt(clientY: number): number {
      if (!scroller.current || !rows.current || latest.current.column.cards.length === 0) return 0
      const offset = Math.max(0, clientY - scroller.current.getBoundingClientRect().top) + scroller.current.scrollTop
      const index = rows.current.findItemIndex(offset)
      return offset > rows.current.getItemOffset(index) + rows.current.getItemSize(index) / 2 ? index + 1 : index
    }
    return dropTargetForElements({
      element: zone.current,
      onDragEnter: ({ location }) => setGap(gapAt(location.current.input.clientY)),
      onDrag: ({ location }) => setGap(gapAt(location.current.input.clientY)),
      onDragLeave: () => setGap(null),
      onDrop({ source, location }) {
        setGap(null)
        const { column: target, onDrop: drop } = latest.current
        const cardId = String(source.data.cardId)
        const above = target.cards.slice(0, gapAt(location.current.input.clientY))
        drop(moveTo(cardId, target, above.filter((id) => id !== cardId).length))
      },
    })
  }, [])

  return { zone, scroller, rows, gap }
}
