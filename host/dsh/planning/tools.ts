// DSH's tool registry, as one agent sees it.
import { parentOf } from '../sessions.ts'
import type { Agent, Context, Disposer } from '../types.ts'

export interface ToolSchema {
  name: string
  description: string
  parameters: object
}

interface ToolRegistry {
  register(definition: ToolSchema & { output: object; execute(input: unknown): Promise<string> }): Disposer
  get(name: string, agent?: Agent): unknown
  layers?: { chainLayers?(agent: Agent): { admits(name: string): boolean }[] }
}

const TEXT_OUTPUT = { schema: { type: 'string' }, render: (_: unknown, text: string) => [{ type: 'text', text }] }

const toolsOf = (ctx: Context) => ctx.get('tools') as unknown as ToolRegistry

export function isGlobalTool(ctx: Context, name: string): boolean {
  return toolsOf(ctx).get(name) !== undefined
}

export function onToolsChanged(ctx: Context, listener: () => void): void {
  ctx.on('tools/change' as never, listener as never)
}

/** Gives the agent a tool whose result is text, unless it has one of that name or is not allowed the name. */
export function offerTool(agent: Agent, schema: ToolSchema, execute: (input: unknown) => Promise<string>): Disposer[] {
  const tools = toolsOf(agent.ctx)
  if (tools.get(schema.name, agent) || !isAllowed(tools, agent, schema.name)) return []
  return [tools.register({ ...schema, output: TEXT_OUTPUT, execute })]
}

/**
 * DSH applies a tool filter only to what an agent inherits, and has no public way to ask about one. Should the layers
 * go away, subagents get no tools rather than too many.
 */
function isAllowed(tools: ToolRegistry, agent: Agent, name: string): boolean {
  return tools.layers?.chainLayers?.(agent).every((layer) => layer.admits(name)) ?? parentOf(agent) === undefined
}
