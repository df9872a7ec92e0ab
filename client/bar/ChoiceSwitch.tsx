import { useId } from 'react'
import type { Choice } from '../../generated/Choice.ts'
import type { PendingCall } from '../../generated/PendingCall.ts'
import { useText } from '../services.ts'
import { briefCall } from '../text/format.ts'

interface ChoiceSwitchProps {
  call: PendingCall
  choice: Choice
  onChange: (choice: Choice) => void
}

export function ChoiceSwitch({ call, choice, onChange }: ChoiceSwitchProps) {
  const text = useText().calls
  const name = useId()
  const options: [Choice, string][] = [['rerun', call.interrupted ? text.rerun : text.run], ['skip', text.skip]]
  return (
    <div className="tc-switch" role="radiogroup" aria-label={text.choiceFor(call.purpose || briefCall(call))}>
      {options.map(([value, label]) => (
        <label key={value} data-checked={value === choice}>
          <input type="radio" name={name} checked={value === choice} onChange={() => onChange(value)} />
          {label}
        </label>
      ))}
    </div>
  )
}
