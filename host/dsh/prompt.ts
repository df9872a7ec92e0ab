// DSH picks a step's model and writes its prompt once, before any gate. This brings both up to date after a wait.
import { randomUUID } from 'node:crypto'
import { setImmediate } from 'node:timers/promises'
import type { Agent, Assembly, Context, Message, ModelRequest, PromptPart } from './types.ts'

const SNAPSHOT_PLUGIN = '@deepseek-ai/dsh-system-prompt'

/** Assembling also makes a DSH with no `agent.model` take the session's present model for the step. */
export async function assemble(ctx: Context, agent: Agent, signal: AbortSignal): Promise<Assembly | undefined> {
  // It reads the whole log, and the reply to a resume should not wait for that.
  await setImmediate()
  const selected = agent.model && { session: agent.session, modelSelection: agent.model.current() }
  return ctx.get('systemPrompt')?.assemble({ agent, scope: agent, signal, ...selected })
}

/** The request with the prompt, tools and permissions of `assembly`. What has not changed stays as it is. */
export function updated(request: ModelRequest, assembly: Assembly): ModelRequest {
  // Such a DSH renews the permissions for each attempt, and runs only the tools that the step began with.
  if (assembly.systemUpdates) return withUpdates(request, assembly.systemUpdates(false))
  return [withSystem, withTools, withSnapshot].reduce((result, update) => update(result, assembly), request)
}

/** They are added, or else the last of them replaces the whole prompt. */
function withUpdates(request: ModelRequest, updates: ReturnType<Required<Assembly>['systemUpdates']>): ModelRequest {
  const last = updates.at(-1)
  if (!last) return request
  const messages =
    last.intent.surfaceOp === 'append'
      ? [...request.messages, ...updates.map(({ message }) => message)]
      : [last.message, ...request.messages.filter(({ role }) => role !== 'system')]
  return { ...request, messages }
}

/** DSH 0.1 sends the prompt beside the messages. Later versions send it among them, where the last one counts. */
function withSystem(request: ModelRequest, { sections, variables }: Assembly): ModelRequest {
  const text = joined(rendered(sections, variables))
  const index = request.messages.findLastIndex(({ role }) => role === 'system')
  const message = request.messages[index]
  if (!message) return text === (request.system ?? '') ? request : { ...request, system: text }
  return { ...request, messages: request.messages.with(index, { ...message, content: [{ type: 'text', text }] }) }
}

/** The history of tools that DSH 0.2 sends would outrank the list. */
function withTools(request: ModelRequest, { tools }: Assembly): ModelRequest {
  const names = (list: ModelRequest['tools'] = []) => list.map(({ name }) => name).join()
  return names(tools) === names(request.tools) ? request : { ...request, tools, toolHistory: undefined }
}

/** A message tells the model its permissions. DSH 0.2 renews it for each attempt, under another source. */
function withSnapshot(request: ModelRequest, { contexts, variables }: Assembly): ModelRequest {
  const last = request.messages.findLast(({ source }) => source.plugin === SNAPSHOT_PLUGIN && source.sections)
  if (!last?.source.sections) return request
  const sections = rendered(contexts, variables)
  const [before, now] = [joined(last.source.sections), joined(sections)]
  if (now === before) return request
  const content = last.content.map((block) => ({ ...block, text: block.text?.replace(before, () => now) ?? '' }))
  const snapshot: Message = { ...last, id: randomUUID(), content, source: { ...last.source, sections } }
  return { ...request, messages: [...request.messages, snapshot] }
}

function rendered(parts: PromptPart[], variables: Assembly['variables']): PromptPart[] {
  const fill = (text: string) => text.replace(/\{\{(\w+)\}\}/g, (whole, name: string) => variables[name] ?? whole)
  return parts
    .map(({ name, text, interpolate }) => ({ name, text: interpolate === false ? text : fill(text) }))
    .filter(({ text }) => text !== '')
}

function joined(parts: PromptPart[]): string {
  return parts.map(({ text }) => text).join('\n\n')
}
