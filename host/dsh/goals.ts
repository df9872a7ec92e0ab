// Whether a session's goal starts its next round by itself.
import type { Agent, Context } from './types.ts'

export function isGoalArmed(ctx: Context, agent: Agent): boolean {
  // The goal service throws for an agent that is being disposed.
  const goal = ctx.agents.get(agent.id) === agent ? ctx.get('goals')?.get(agent) : undefined
  return goal?.phase === 'active' && goal.activation === 'armed'
}

export function setGoalArmed(ctx: Context, agent: Agent, armed: boolean): void {
  const goals = ctx.get('goals')
  const goal = goals?.get(agent)
  if (!goals || !goal || isGoalArmed(ctx, agent) === armed) return
  if (!armed) goals.disarm(agent)
  else if (goal.phase === 'active' || goal.phase === 'paused')
    goals.resume(agent, { id: goal.id, revision: goal.revision })
}
