// What starting tasks and suggesting them use of DSH, besides the core's part. What only some versions have is optional.
import type { Agent, Context, Disposer, Message, ModelChoice, Session } from '../types.ts'

export interface FullSession extends Session {
  header: Session['header'] & { cwd?: string }
  append(type: 'sandbox/mode' | 'approval/policy', data: object): void
  requestHeader(): { config: ModelChoice; adapterDefaults?: { reasoningEffort?: boolean } } | undefined
}

export interface FullAgent extends Agent {
  options: Partial<ModelChoice>
  session: FullSession
}

interface NewSession {
  cwd?: string
  workspaceId?: string
  agentPreset?: string
}

type Rpc<Payload, Value> = (request: {
  rpcId: string
  payload: Payload
}) => Promise<{ result: { ok: true; value: Value } | { ok: false; error: { message: string } } }>

interface Services {
  agentPresets: { composedPreset(agentContext: Context): string | undefined }
  apiProxy: {
    sessions: {
      create: Rpc<NewSession, { sessionId: string }>
      models: Rpc<{ sessionId: string }, { current: ModelChoice }>
    }
  }
  approval: { config: { policy?: string }; overrideOf(session: Session): string | undefined }
  headlessStartup: object
  llm: {
    resolveModelInfo(provider: string, model: string): Promise<{ reasoning?: { efforts: { id: string }[] } }>
    stream(
      request: ModelChoice & {
        system: string
        messages: Message[]
        maxTokens: number
        temperature: number
        purpose: string
        signal: AbortSignal
      },
    ): AsyncIterable<{ type: string; text?: string; reason?: { failure?: { message: string } } }>
  }
  permissionPresets: { current(of: Session | Session['events']): string; set(session: Session, name: string): void }
  sandboxPolicy: { resolve(request: { session: Session }): { mode: string } }
  sessionController: { create(request: NewSession): Promise<{ sessionId: string }> }
  sessionProjections: { stateOf?(session: Session, key: 'modelSelection'): { pending: ModelChoice | null } | undefined }
  sessionTitle: { rename(session: Session, title: string): unknown }
  workspaceRegistry: {
    list(): { id: string; title: string; path?: string; defaultEnvironmentId?: string }[]
    environments?: { mainDirectory(id: string): string }
    archiveSession(sessionId: string): Promise<void>
  }
}

type Wrapper<Value> = (...args: [...unknown[], next: () => Promise<Value>]) => Promise<Value>

interface PlanningContext {
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  on(name: 'system-prompt/assemble', listener: Wrapper<{ variables?: object }>, options: { prepend: true }): Disposer
  on(name: 'agent/request', listener: Wrapper<ModelChoice>, options: { prepend: true }): Disposer
}

export function dshOf(ctx: Context): PlanningContext {
  return ctx as unknown as PlanningContext
}

export async function call<Payload, Value>(method: Rpc<Payload, Value>, payload: Payload): Promise<Value> {
  const { result } = await method({ rpcId: crypto.randomUUID(), payload })
  if (!result.ok) throw new Error(result.error.message)
  return result.value
}
