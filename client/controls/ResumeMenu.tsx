import type { Choice, PendingCall } from '../../generated/types.ts'
import { CallHeading } from '../bar/Call.tsx'
import { useText } from '../services.ts'
import { isUndecided } from '../status.ts'
import { clip } from '../text/format.ts'
import { Menu } from '../ui/Menu.tsx'
import { Note } from '../ui/Note.tsx'

interface ResumeMenuProps {
  anchor: HTMLElement
  calls: PendingCall[]
  onResume: (choice: Choice) => void
  onStep: () => void
  onClose: () => void
}

/** One choice for all the undecided calls. The bar has a choice for each. */
export function ResumeMenu({ calls, onResume, onStep, ...menu }: ResumeMenuProps) {
  const { calls: text, bar } = useText()
  const undecided = calls.filter(isUndecided)
  const isRerun = undecided.some(({ interrupted }) => interrupted)
  const items = [
    { label: isRerun ? text.rerun : text.run, hint: text.runHint, choose: () => onResume('rerun') },
    { label: text.skip, hint: text.skipHint, choose: () => onResume('skip') },
    { label: bar.step, hint: bar.stepHint, choose: onStep },
    { label: text.stay },
  ]
  return (
    <Menu {...menu} label={text.due(undecided.length)} items={items}>
      <ul className="tc-menu-calls">
        {calls.map((call) => (
          <li key={call.key}>
            <CallHeading call={call} />
            <code className="tc-code">{clip(call.detail, 120)}</code>
            {call.choice && <Note icon="check">{text.chosen[call.choice]}</Note>}
          </li>
        ))}
      </ul>
    </Menu>
  )
}
