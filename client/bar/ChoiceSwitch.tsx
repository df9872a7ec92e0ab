import { useState } from 'react'
import type { Choice, PendingCall } from '../../generated/types.ts'
import { taskActions } from '../link/task-actions.ts'
import { useServices, useText } from '../services.ts'
import { briefCall } from '../text/format.ts'
import { Segments } from '../ui/Segments.tsx'

/** Shows the stored choice. An undecided call shows Run, which is what the bar's Resume does with it. */
export function ChoiceSwitch({ sessionId, call }: { sessionId: string; call: PendingCall }) {
  const text = useText().calls
  const actions = taskActions(useServices().link, sessionId)
  const [onItsWay, setOnItsWay] = useState<{ choice: Choice } | null>(null)

  async function choose(choice: Choice): Promise<void> {
    const sent = { choice }
    setOnItsWay(sent)
    await actions.choose(call, choice)
    setOnItsWay((latest) => (latest === sent ? null : latest))
  }

  return (
    <Segments
      label={text.choiceFor(call.purpose || briefCall(call))}
      options={[['rerun', call.interrupted ? text.rerun : text.run], ['skip', text.skip]]}
      value={onItsWay?.choice ?? call.choice ?? 'rerun'}
      isBusy={onItsWay !== null}
      onChange={(choice) => void choose(choice)}
    />
  )
}
