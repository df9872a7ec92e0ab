// Reports each agent's life: loaded, running, idle, gone.
import { isGoalArmed } from '../dsh/goals.ts'
import { entriesFromEnd, readLog } from '../dsh/log.ts'
import { toMail } from '../dsh/messages.ts'
import { parentOf } from '../dsh/sessions.ts'
import type { Agent, Context, Disposer } from '../dsh/types.ts'
import type { Link } from '../link.ts'
import { currentCall } from './current-call.ts'

export function* followAgents(ctx: Context, link: Link): Iterable<Disposer> {
  const externals = new Set<string>()

  function loaded(agent: Agent): void {
    link.called('created')
    const { nextStep, nextTurn } = agent.inbox
    const inbox = [...nextStep.map((it) => toMail(it, 'next-step')), ...nextTurn.map((it) => toMail(it, 'next-turn'))]
    // These came before any hook could tell of them, which is no sign that one is missing.
    if (inbox.length > 0 || agent.status === 'running') link.called('inbox')
    link.tell(agent.id, { loaded: { parent: parentOf(agent) ?? null, inbox } })
  }

  function goalChanged(agent: Agent): void {
    link.guard(() => link.tell(agent.id, { goal: { armed: isGoalArmed(ctx, agent) } }))
  }

  function running(agent: Agent): void {
    link.called('status')
    const call = currentCall.getStore()
    link.tell(agent.id, { running: { owner: call && call.agent === parentOf(agent) ? call.callId : null } })
  }

  // A throw here would fail the session.
  yield ctx.on('agent/created', ({ agent }) => link.guard(() => loaded(agent)))

  yield ctx.on('agent/status', ({ agent, status }) => {
    // An earlier listener has woken the agent again, and we have heard of that already.
    if (status !== agent.status) return
    if (status === 'running') return running(agent)
    goalChanged(agent)
    link.tell(agent.id, 'idle')
  })

  yield ctx.on('agent/error', ({ agent, error }) => {
    link.tell(agent.id, { failed: { message: String(error instanceof Error ? error.message : error).toWellFormed() } })
  })

  yield ctx.on('goal/changed', ({ agent, change }) => {
    goalChanged(agent)
    if (change.operation === 'pause') link.tell(agent.id, 'goalPaused')
  })

  // A subagent's report follows its disposal within the same turn of the event loop, and must be heard first.
  const { agents } = ctx
  const gone = (id: string) => setImmediate(() => link.guard(() => agents.get(id) ?? link.tell(id, 'gone')))
  yield ctx.on('agent/disposed', ({ agent }) => (parentOf(agent) ? void gone(agent.id) : link.tell(agent.id, 'gone')))

  yield ctx.on('subagent/start', ({ id, local, provider }) => {
    link.subagentRuns.set(id, Promise.withResolvers())
    const parent = currentCall.getStore()?.agent
    if (local || parent === undefined) return
    externals.add(id)
    link.tell(id, { externalStarted: { parent, label: provider } })
  })
  yield ctx.on('subagent/end', ({ id }) => {
    link.subagentRuns.get(id)?.resolve()
    link.subagentRuns.delete(id)
    if (externals.delete(id)) gone(id)
  })

  for (const agent of ctx.agents.list()) {
    if (parentOf(agent)) link.subagentRuns.set(agent.id, Promise.withResolvers())
    link.guard(() => loaded(agent))
    goalChanged(agent)
    if (agent.status === 'running') running(agent)
    readLog(ctx, agent.session, (log) => link.core.rejoin(agent.id, entriesFromEnd(log))).catch(link.warn)
  }
}
