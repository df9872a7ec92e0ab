// DSH's tool registry, as one agent sees it.
import { parentOf } from './sessions.ts'
import type { Agent, Context, Disposer } from './types.ts'

export interface ToolSchema {
  name: string
  description: string
  parameters: object
}

interface ToolSource {
  get(name: string, agent?: Agent): unknown
  getAll?(agent: Agent): { name: string }[]
}

interface ToolRegistry extends ToolSource {
  schemas?(agent: Agent): { name: string }[]
  /** From DSH 0.2.3, `get` and `getAll` hide what only a program may call, and nothing public shows it. */
  registrations?: ToolSource
  register(definition: ToolSchema & { output: object; execute(input: unknown): Promise<string> }): Disposer
  layers?: { chainLayers?(agent: Agent): { admits(name: string): boolean }[] }
}

const TEXT_OUTPUT = { schema: { type: 'string' }, render: (_: unknown, text: string) => [{ type: 'text', text }] }

const toolsOf = (ctx: Context) => ctx.get('tools') as unknown as ToolRegistry

/** In code mode too, where the model is offered only the program tool. Empty where DSH does not tell them all. */
export function toolNames(ctx: Context, agent: Agent): string[] {
  const tools = toolsOf(ctx)
  if (tools.schemas) return tools.schemas(agent).map(({ name }) => name)
  const namesIn = (source?: ToolSource) => source?.getAll?.(agent).map(({ name }) => name)
  const [offered = [], registered] = [namesIn(tools), namesIn(tools.registrations)]
  return registered || !offered.includes('run_code') ? [...offered, ...(registered ?? [])] : []
}

export function isGlobalTool(ctx: Context, name: string): boolean {
  return has(toolsOf(ctx), name)
}

function has(tools: ToolRegistry, name: string, agent?: Agent): boolean {
  try {
    return (tools.registrations ?? tools).get(name, agent) !== undefined
  } catch {
    // Some releases throw for a name that they do not know.
    return false
  }
}

export function onToolsChanged(ctx: Context, listener: () => void): void {
  ctx.on('tools/change' as never, listener as never)
}

/** Gives the agent a tool whose result is text, unless it has one of that name or is not allowed the name. */
export function offerTool(agent: Agent, schema: ToolSchema, execute: (input: unknown) => Promise<string>): Disposer[] {
  const tools = toolsOf(agent.ctx)
  if (has(tools, schema.name, agent) || !isAllowed(tools, agent, schema.name)) return []
  return [tools.register({ ...schema, output: TEXT_OUTPUT, execute })]
}

/**
 * DSH applies a tool filter only to what an agent inherits, and has no public way to ask about one. Should the layers
 * go away, subagents get no tools rather than too many.
 */
function isAllowed(tools: ToolRegistry, agent: Agent, name: string): boolean {
  return tools.layers?.chainLayers?.(agent).every((layer) => layer.admits(name)) ?? parentOf(agent) === undefined
}
