import { useCallback, useState } from 'react'
import { useLinkState, useText } from '../services.ts'
import { Icon } from '../ui/Icon.tsx'
import { countPaused } from './listing.ts'
import { Overview } from './Overview.tsx'

/** In the sidebar's foot. It is not `wide` when the sidebar is folded to a rail. */
export function OverviewButton({ wide }: { wide: boolean }) {
  const text = useText().overview
  const paused = useLinkState(({ tasks }) => countPaused(tasks))
  const [opener, setOpener] = useState<HTMLElement | null>(null)
  const close = useCallback(() => setOpener(null), [])
  const label = paused > 0 ? `${text.title} ${text.paused(paused)}` : text.title
  return (
    <div className="tc-root tc-opener" data-wide={wide}>
      <button
        type="button"
        aria-label={label}
        aria-haspopup="dialog"
        title={wide ? undefined : label}
        onClick={({ currentTarget }) => setOpener(currentTarget)}
      >
        <Icon name="tasks" />
        {wide && <span className="tc-one-line">{text.title}</span>}{' '}
        {paused > 0 && <span className="tc-tag" data-warns>{wide ? text.paused(paused) : paused}</span>}
      </button>
      {opener && <Overview opener={opener} onClose={close} />}
    </div>
  )
}
