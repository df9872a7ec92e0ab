import type { TaskView } from '../../generated/types.ts'
import { useText } from '../services.ts'
import { clip } from '../text/format.ts'
import { Note } from '../ui/Note.tsx'

export function JobsNote({ task: { jobs, leftAlone } }: { task: TaskView }) {
  const text = useText().bar
  const labelsOf = (isFrozen: boolean) =>
    jobs.filter(({ frozen }) => frozen === isFrozen).map(({ id, label }) => clip(label || id, 60))
  const [frozen, running] = [labelsOf(true), labelsOf(false)]
  return (
    <>
      {frozen.length > 0 && <Note icon="frozen">{text.jobsFrozen(frozen)}</Note>}
      {running.length > 0 && <Note icon="waiting">{text.jobsRun(running)}</Note>}
      {leftAlone.length > 0 && <Note icon="waiting">{text.leftAlone(leftAlone.map(({ label }) => clip(label, 60)))}</Note>}
    </>
  )
}
