import { type ReactNode, useState } from 'react'
import type { CallView, FrozenCall, PendingCall } from '../../generated/types.ts'
import { useText } from '../services.ts'
import { clip } from '../text/format.ts'
import { Button } from '../ui/Button.tsx'
import { Countdown } from '../ui/Ticking.tsx'

const PREVIEW = { lines: 3, characters: 160 }

type AnyCall = CallView | PendingCall | (CallView & Pick<FrozenCall, 'expiresAt'>)

/** A call with its command. `children` are its controls. */
export function Call({ call, children }: { call: AnyCall; children?: ReactNode }) {
  const text = useText().calls
  const [isExpanded, setExpanded] = useState(false)
  const { detail, detailOmitted } = call
  const preview = clip(detail.split('\n', PREVIEW.lines).join('\n'), PREVIEW.characters)
  const isLong = preview !== detail || detailOmitted > 0
  return (
    <li className="tc-call">
      <div className="tc-call-text">
        <CallHeading call={call} />
        <code className="tc-code">{isExpanded ? detail : preview}</code>
        {isLong && (
          <p className="tc-hint">
            {isExpanded && detailOmitted > 0 && `${text.omitted(detailOmitted)} `}
            <Button look="link" onPress={() => setExpanded(!isExpanded)}>
              {isExpanded ? text.showLess : text.showAll}
            </Button>
          </p>
        )}
        {'process' in call && call.process && <p className="tc-hint">{text.process[call.process]}</p>}
        {'expiresAt' in call && call.expiresAt !== null && (
          <p className="tc-hint"><Countdown to={call.expiresAt} say={text.expires} /></p>
        )}
      </div>
      {children}
    </li>
  )
}

export function CallHeading({ call }: { call: AnyCall }) {
  const text = useText().calls
  return (
    <p className="tc-call-heading">
      <span className="tc-one-line">
        <bdi>{call.name}</bdi>
        {call.purpose && <> · <bdi>{call.purpose}</bdi></>}
      </span>
      {'interrupted' in call && (
        <span className="tc-tag" data-warns={call.interrupted || call.atBreakpoint}>
          {call.interrupted ? text.interrupted : call.atBreakpoint ? text.atBreakpoint : text.held}
        </span>
      )}
      {'expiresAt' in call && <span className="tc-tag">{text.frozen}</span>}
    </p>
  )
}
