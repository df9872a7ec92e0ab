// Background jobs and commands. DSH 0.1 names a job's owner by its agent, and 0.2 by its session id.
import type { JobInfo } from '../../generated/types.ts'
import { ownMessage } from './messages.ts'
import type { Agent, Context, Execution, JobRegistry } from './types.ts'

const LABEL_LIMIT = 200
/** How much of the end of a job's output is shown. */
const OUTPUT_BYTES = 16_000

const callerFor = (jobs: JobRegistry, agent: Agent) => (jobs.events ? agent.id : agent)

export function onJobsChanged(ctx: Context & { jobs: JobRegistry }, listener: (owner: Agent) => void): void {
  ctx.jobs.onJobsChanged?.((owner) => owner && listener(owner))
  ctx.jobs.events?.subscribe({ owners: 'all' }, ({ type, job }) => {
    const owner = type !== 'output' && type !== 'progress' && job?.owner && ctx.agents.get(job.owner)
    if (owner) listener(owner)
  })
}

export function jobsOf(jobs: JobRegistry, agent: Agent): JobInfo[] {
  return jobs
    .list(callerFor(jobs, agent))
    .filter((job) => (job.owner ?? job.ownerSession) === agent.id)
    .map(({ id, label, status, startedAt, finishedAt }) => {
      return {
        id,
        label: label.slice(0, LABEL_LIMIT).toWellFormed(),
        status,
        startedAt,
        finishedAt: finishedAt ?? null,
      }
    })
}

/** Undefined on DSH 0.1, where the only way to read output takes it from the model. */
export function peekOutput(jobs: JobRegistry, agent: Agent, id: string): string | undefined {
  const total = jobs.list(callerFor(jobs, agent)).find((job) => job.id === id)?.output?.total ?? 0
  const from = Math.max(0, total - OUTPUT_BYTES)
  const text = jobs
    .readAt?.(id, from, agent.id)
    .chunks.map((chunk) => chunk.text)
    .join('')
  return text && (from > 0 ? `…${text.slice(-OUTPUT_BYTES)}` : text).toWellFormed()
}

export function killJob(jobs: JobRegistry, agent: Agent, id: string, note: string): void {
  const result = jobs.kill(id, callerFor(jobs, agent), note)
  // DSH 0.2 puts the reason in a notice of its own. DSH 0.1 sends none.
  if (!jobs.events && result === 'requested') agent.inject(ownMessage(agent, note))
}

/** When DSH kills a call's command. On 0.2 the command becomes a job instead. */
export function commandTimeout(ctx: Context, { arguments: given }: Execution): number | null {
  if (ctx.get('jobs')?.events || given?.run_in_background) return null
  return Math.round(ctx.get('shell')?.resolve({ command: '', timeoutMs: given?.timeoutMs }).timeoutMs ?? 0) || null
}

/** How long DSH's Stop lets a command clean up after TERM. On 0.2 the setting is a reference. */
export function commandGrace(ctx: Context): number | null {
  const grace = ctx.get('shell')?.config?.graceMs
  return Math.ceil((typeof grace === 'object' ? grace.get() : grace) ?? 0) || null
}
