// Which model a session uses, giving that to another session, and one call outside any turn.
import { once } from 'node:events'
import type { Completed, Completion } from '../../../generated/types.ts'
import { ownMessage } from '../messages.ts'
import type { Context, ModelChoice } from '../types.ts'
import { call, dshOf, type FullAgent } from './types.ts'

/** What the session's next request would use. */
export async function chosenModel(ctx: Context, agent: FullAgent): Promise<ModelChoice | undefined> {
  if (agent.model) return agent.model.current()
  const [api, projections] = [dshOf(ctx).get('apiProxy'), dshOf(ctx).get('sessionProjections')]
  if (api) return (await call(api.sessions.models, { sessionId: agent.id })).current
  return projections?.stateOf?.(agent.session, 'modelSelection')?.pending ?? usedModel(agent)
}

function usedModel({ session }: FullAgent): ModelChoice | undefined {
  const header = session.requestHeader()
  if (!header) return undefined
  const { provider, model, reasoningEffort } = header.config
  return { provider, model, ...(reasoningEffort && !header.adapterDefaults?.reasoningEffort && { reasoningEffort }) }
}

/** DSH's `selectModel` would change the default of all sessions. */
export function startWithModel(agent: FullAgent, choice: ModelChoice): void {
  if (agent.model) agent.model.select(choice)
  else steerFirstStep(agent, choice)
}

/** From the second step, DSH goes on with the model that it has logged. */
function steerFirstStep(agent: FullAgent, { provider, model, reasoningEffort }: ModelChoice): void {
  const ctx = dshOf(agent.ctx)
  const stopPrompt = ctx.on(
    'system-prompt/assemble',
    async (...args) => {
      const assembled = await (args.at(-1) as () => Promise<{ variables?: object }>)()
      if (!agent.session.requestHeader())
        return { ...assembled, variables: { ...assembled.variables, provider, model } }
      stop()
      return assembled
    },
    { prepend: true },
  )
  const stopRequest = ctx.on(
    'agent/request',
    async (...args) => {
      const chosen = await (args.at(-1) as () => Promise<ModelChoice>)()
      // A retry of the first request is free to take a model that the user has switched to.
      if (agent.session.requestHeader()) return chosen
      const { reasoningEffort: _, ...config } = chosen
      return { ...config, provider, model, ...(reasoningEffort && { reasoningEffort }) }
    },
    { prepend: true },
  )
  // A first turn can fail with no model logged. The user must then be able to choose another.
  const stopStatus = agent.ctx.on('agent/status', (it) => void (it.agent === agent && it.status === 'idle' && stop()))

  function stop(): void {
    for (const dispose of [stopPrompt, stopRequest, stopStatus]) void dispose()
  }
}

export async function complete(
  ctx: Context,
  agent: FullAgent,
  asked: Completion,
  stop: AbortSignal,
): Promise<Completed> {
  const timeout = AbortSignal.timeout(asked.timeoutMs)
  const answer: Completed = { text: '', timedOut: false, failure: null }
  const signal = AbortSignal.any([timeout, stop])

  async function ask(): Promise<void> {
    const llm = dshOf(ctx).get('llm')
    const own = usedModel(agent) ?? agent.options
    const [provider, model] = [asked.provider ?? own.provider, asked.model ?? own.model]
    if (!llm || !provider || !model) throw new Error('This session has no model.')
    // The least that the model offers, since reasoning would use up the few tokens.
    const reasoningEffort = (await llm.resolveModelInfo(provider, model)).reasoning?.efforts[0]?.id
    const { system, maxTokens, temperature } = asked
    const chunks = llm.stream({
      provider,
      model,
      ...(reasoningEffort && { reasoningEffort }),
      system,
      messages: [ownMessage(agent, asked.prompt)],
      maxTokens,
      temperature,
      purpose: 'task-suggestions',
      signal,
    })
    for await (const chunk of chunks) {
      if (chunk.type === 'text-delta') answer.text += chunk.text
      answer.failure ??= chunk.reason?.failure?.message ?? null
    }
  }

  // A provider may ignore the signal.
  await Promise.race([ask(), once(signal, 'abort')]).catch((error: unknown) => {
    answer.failure = error instanceof Error ? error.message : String(error)
  })
  return { ...answer, timedOut: timeout.aborted }
}
