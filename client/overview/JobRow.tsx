import { useId, useState } from 'react'
import type { Job, Reply } from '../../generated/types.ts'
import { useOutage, useServices, useText } from '../services.ts'
import { clip, formatDuration } from '../text/format.ts'
import { Button } from '../ui/Button.tsx'
import { Warnings } from '../ui/Note.tsx'
import { Stopwatch } from '../ui/Ticking.tsx'
import { KillButton } from './KillButton.tsx'

/** Its key must name the job, so that a first press on Kill stays with that job when the list re-sorts. */
export function JobRow({ sessionId, job }: { sessionId: string; job: Job }) {
  const text = useText()
  const { link } = useServices()
  const isEnabled = !useOutage()
  const labelId = useId()
  const [output, setOutput] = useState<Reply | null>(null)
  const [error, setError] = useState<string | null>(null)
  const { id, label, status, startedAt, finishedAt, frozen, canFreeze, leftover } = job
  const statuses: Record<string, string | undefined> = text.jobs.status
  const send = (verb: string) => link.send({ op: 'command', sessionId, input: `jobs ${verb} ${id}` })
  const act = (verb: string) => void send(verb).then((reply) => setError(reply.ok ? null : reply.error))
  const toggleOutput = () => (output ? setOutput(null) : void send('output').then(setOutput))

  return (
    <li className="tc-job">
      <div className="tc-job-text">
        <code id={labelId} className="tc-code tc-one-line" title={clip(label, 500)}>{clip(label || id, 200)}</code>
        <p className="tc-hint">
          <bdi>{id}</bdi> · {frozen ? text.calls.frozen : (statuses[status] ?? status)} ·{' '}
          {leftover && `${text.jobs.leftover} · `}
          {finishedAt === null ? <Stopwatch since={startedAt} /> : formatDuration(text, finishedAt - startedAt)}
        </p>
      </div>
      <fieldset className="tc-job-actions" aria-labelledby={labelId}>
        {!leftover && (
          <Button look="quiet" aria-expanded={output !== null} isEnabled={isEnabled} onPress={toggleOutput}>
            {text.jobs.output}
          </Button>
        )}
        {finishedAt === null && canFreeze && (
          <Button look="quiet" isEnabled={isEnabled} onPress={() => act(frozen ? 'thaw' : 'freeze')}>
            {frozen ? text.jobs.thaw : text.jobs.freeze}
          </Button>
        )}
        {finishedAt === null && <KillButton isEnabled={isEnabled} onKill={() => act('kill')} />}
      </fieldset>
      <Warnings sentences={[error, output?.ok === false ? output.error : null]} />
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls */}
      {output?.ok && <pre ref={scrollToEnd} className="tc-code tc-job-output" tabIndex={0}>{output.text}</pre>}
    </li>
  )
}

function scrollToEnd(element: HTMLElement | null): void {
  element?.scrollTo(0, element.scrollHeight)
}
