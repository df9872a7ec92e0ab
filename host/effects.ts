// Carries out what the addon decided.
import { setImmediate } from 'node:timers/promises'
import type { Effect, Query } from '../generated/types.ts'
import { setGoalArmed } from './dsh/goals.ts'
import { findQueued, lead, place } from './dsh/inbox.ts'
import { killJob, peekOutput } from './dsh/jobs.ts'
import { entriesFromEnd, readLog } from './dsh/log.ts'
import { ownMessage } from './dsh/messages.ts'
import { loadAgent, storedSessionIds } from './dsh/sessions.ts'
import { toolNames } from './dsh/tools.ts'
import type { Agent, Context } from './dsh/types.ts'
import { callKey, type Link } from './link.ts'

export function perform(ctx: Context, link: Link, effect: Effect): void {
  switch (effect.kind) {
    case 'release':
      return link.resolve(effect.ticket, effect.verdict)
    case 'resolve':
      return link.resolve(effect.ticket, effect.value)
    case 'expire':
      return link.expireAfter(effect.ticket, effect.ms)
    case 'timer':
      return link.after(effect.ms, () => link.tell(effect.agent, { tick: { at: effect.at } }))
    case 'pace':
      return link.after(effect.ms, () => link.core.tick())
    case 'watch':
      return void watch(ctx, link, effect).catch(link.warn)
    case 'signal':
      return void link.background.signal()
    case 'ask':
      return link.core.reply(effect.ticket, link.guard(() => lookUp(ctx, effect.agent, effect.query)) ?? [])
    case 'save':
      return void link.background.save()
    case 'survey':
      return void link.background.once('survey')
    case 'changed':
      return link.subscribers.notify(effect.sessions)
    case 'languageChanged':
      return link.onLanguageChanged?.()
    case 'settingsChanged':
      return link.onSettingsChanged?.()
    case 'ended':
      return link.onEnded?.(effect.agent, effect.cancelled)
    case 'cutRequest':
      return link.connections.get(effect.agent)?.cut()
    case 'killCall':
      return link.killers.get(callKey(effect.agent, effect.callId))?.abort()
    case 'stopExternal':
      return ctx.get('subagents')?.interrupt(effect.agent, { kind: 'user', parentSessionId: effect.parent })
    case 'load':
      return link.background.load(effect.agent)
    case 'checkExistence':
      return void reportDeleted(ctx, link, effect.sessions).catch(link.warn)
    default: {
      const agent = ctx.agents.get(effect.agent)
      if (agent) performOn(ctx, link, agent, effect)
      // A job of a closed session can be killed from the overview, and the model must still hear of it.
      else if (effect.kind === 'note' && !effect.wake) {
        loadAgent(ctx, effect.agent).then((loaded) => performOn(ctx, link, loaded, effect)).catch(link.warn)
      }
    }
  }
}

type AgentEffect = Extract<
  Effect,
  { kind: 'endTurn' | 'setGoal' | 'place' | 'drop' | 'lead' | 'note' | 'readLog' | 'killJob' }
>

function performOn(ctx: Context, link: Link, agent: Agent, effect: AgentEffect): void {
  switch (effect.kind) {
    case 'endTurn':
      return agent.cancel({ kind: 'user' }, { keepInbox: effect.keepInbox })
    case 'setGoal':
      return setGoalArmed(ctx, agent, effect.armed)
    case 'place':
      return place(agent, effect.mail, effect.index)
    case 'drop':
      return void agent.inbox.remove(effect.messageId)
    case 'lead': {
      const queued = findQueued(agent, effect.messageId)
      return queued && lead(agent, queued.message)
    }
    case 'note':
      return effect.wake ? lead(agent, ownMessage(agent, effect.text)) : agent.inject(ownMessage(agent, effect.text))
    case 'killJob': {
      const jobs = ctx.get('jobs')
      return jobs && killJob(jobs, agent, effect.jobId, effect.note)
    }
    case 'readLog':
      return void readLog(ctx, agent.session, (log) => link.core.readLog(agent.id, effect.since, entriesFromEnd(log))).catch(
        link.warn,
      )
  }
}

/** DSH starts the turn for a message in the same turn of the event loop, unless the agent is busy. */
async function watch(ctx: Context, link: Link, { agent, ticket, what }: Extract<Effect, { kind: 'watch' }>) {
  await ctx.agents.get(agent)?.whenIdle()
  if (what === 'report') await link.subagentRuns.get(agent)?.promise
  await setImmediate()
  link.tell(agent, { caughtUp: { ticket } })
}

function lookUp(ctx: Context, id: string, query: Query): string[] | undefined {
  const [agent, jobs] = [ctx.agents.get(id), ctx.get('jobs')]
  if (query === 'tools') return agent && toolNames(ctx, agent)
  const output = agent && jobs && peekOutput(jobs, agent, query.jobOutput.jobId)
  return output === undefined ? [] : [output]
}

async function reportDeleted(ctx: Context, link: Link, sessions: string[]): Promise<void> {
  const stored = await storedSessionIds(ctx)
  if (!stored) return
  for (const id of sessions) if (!stored.has(id)) link.tell(id, 'deleted')
}
