import type { Choice, PendingCall } from '../../generated/types.ts'
import { useText } from '../services.ts'
import { briefCall } from '../text/format.ts'
import { Segments } from '../ui/Segments.tsx'

interface ChoiceSwitchProps {
  call: PendingCall
  choice: Choice
  onChange: (choice: Choice) => void
}

export function ChoiceSwitch({ call, choice, onChange }: ChoiceSwitchProps) {
  const text = useText().calls
  const options: [Choice, string][] = [['rerun', call.interrupted ? text.rerun : text.run], ['skip', text.skip]]
  const label = text.choiceFor(call.purpose || briefCall(call))
  return <Segments label={label} options={options} value={choice} onChange={onChange} />
}
