import { useState } from 'react'
import type { SessionSlotProps } from '../dsh/context.ts'
import { useLinkState, useServices, useText } from '../services.ts'
import { IconButton } from '../ui/Button.tsx'
import { Warnings } from '../ui/Note.tsx'
import { useTrouble } from './use-trouble.ts'

/** Shows trouble when there is no other bar to show it in. A lost connection is left to DSH to report. */
export function TroubleBar({ sessionId }: SessionSlotProps) {
  const text = useText()
  const { link } = useServices()
  const whyOff = useLinkState(({ outage }) => outage?.reason)
  const trouble = useTrouble(sessionId)
  const [dismissed, setDismissed] = useState<string[]>([])
  const hasRefusal = useLinkState(({ refusals }) => refusals.has(sessionId))
  const sentences = whyOff ? [whyOff] : trouble
  if (!hasRefusal && sentences.every((sentence) => dismissed.includes(sentence))) return null

  function dismiss(): void {
    setDismissed(sentences)
    link.setRefusal(sessionId, null)
  }

  return (
    <section className="tc-bar tc-trouble" aria-label={text.bar.label}>
      <Warnings sentences={sentences} />
      <IconButton icon="close" label={text.dismiss} onPress={dismiss} />
    </section>
  )
}
