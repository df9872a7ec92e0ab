import type { Job } from '../../generated/Job.ts'
import { useText } from '../services.ts'
import { clip } from '../text/format.ts'
import { Note } from '../ui/Note.tsx'

export function JobsNote({ jobs }: { jobs: Job[] }) {
  const text = useText()
  if (jobs.length === 0) return null
  return <Note icon="waiting">{text.bar.jobsRun(jobs.map(({ id, label }) => clip(label || id, 60)))}</Note>
}
