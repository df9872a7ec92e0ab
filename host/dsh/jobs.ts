// Background jobs. DSH 0.1 names their owner by its agent, and 0.2 by its session id.
import type { Job } from '../../generated/Job.ts'
import type { Agent, Context, JobRegistry } from './types.ts'

const LABEL_LIMIT = 200

export function onJobsChanged(ctx: Context & { jobs: JobRegistry }, listener: (owner: Agent) => void): void {
  ctx.jobs.onJobsChanged?.((owner) => owner && listener(owner))
  ctx.jobs.events?.subscribe({ owners: 'all' }, ({ type, job }) => {
    const owner = type !== 'output' && type !== 'progress' && job?.owner && ctx.agents.get(job.owner)
    if (owner) listener(owner)
  })
}

export function runningJobs(jobs: JobRegistry, agent: Agent): Job[] {
  return jobs
    .list(jobs.events ? agent.id : agent)
    .filter((job) => (job.owner ?? job.ownerSession) === agent.id && ['running', 'stopping'].includes(job.status))
    .map(({ id, label, startedAt }) => ({ id, label: label.slice(0, LABEL_LIMIT).toWellFormed(), startedAt }))
}
