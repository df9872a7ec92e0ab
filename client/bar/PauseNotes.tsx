import type { AnsweredCall, CauseView, PauseView } from '../../generated/types.ts'
import { useText } from '../services.ts'
import { briefCall, formatTime } from '../text/format.ts'
import { Note } from '../ui/Note.tsx'
import { Countdown } from '../ui/Ticking.tsx'

export function CauseNotes({ pause }: { pause: PauseView }) {
  return (
    <>
      <CauseNote {...pause} />
      {pause.otherCauses.map((other) => <CauseNote key={other.cause} {...other} isFurther />)}
    </>
  )
}

/** What to do about a pause that nobody asked for, with the provider's error or the repeated call. */
function CauseNote({ cause, detail, isFurther = false }: CauseView & { isFurther?: boolean }) {
  const text = useText()
  if (cause === 'user') return null
  const { name, advice } = text.causes[cause]
  if (!advice && !isFurther) return null
  return (
    <Note icon="warning">
      {isFurther && `${text.bar.alsoPaused(name)} `}
      {advice}
      {detail && <code className="tc-code">{detail}</code>}
    </Note>
  )
}

export function TimerNote({ pause: { resumesAt, timerBlocked } }: { pause: PauseView }) {
  const text = useText()
  if (timerBlocked && timerBlocked !== 'call') return <Note icon="warning">{text.bar.timerBlocked[timerBlocked]}</Note>
  if (resumesAt === null) return null
  const time = formatTime(text, resumesAt)
  if (timerBlocked) return <Note icon="warning">{text.bar.staysPaused(time)}</Note>
  return <Note icon="waiting"><Countdown to={resumesAt} say={(left) => text.bar.resumesAt(time, left)} /></Note>
}

export function AnswerNotes({ answers }: { answers: AnsweredCall[] }) {
  const text = useText().bar
  return answers.map((call) => <Note key={call.key} icon="check">{text.answered[call.answer](briefCall(call))}</Note>)
}
