// The part of DSH that the plugin uses, as it is on every supported version. What only some have is optional.
// These are written out because a linked install cannot import DSH's packages, and their types differ by version.
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Queue } from '../../generated/types.ts'

export type Disposer = () => unknown
type Next<T> = () => Promise<T>

export interface Block {
  type: string
  text?: string
  id?: string
  name?: string
  arguments?: string
  isError?: boolean
}

export interface Message {
  id: string
  role: string
  content: Block[]
  isError?: boolean
  source: { kind: string; plugin?: string; rpcId?: unknown; senderSessionId?: string; sections?: PromptPart[] }
}

export interface Answer {
  message: Message
  usage?: { inputTokens?: number; outputTokens?: number; cacheWriteTokens?: number }
}

export interface TurnEnd {
  turn: number
  reason: { kind: string; reason?: { kind: string } }
}

export type SessionEvent = { seq: number; time: number; surfaceOp?: 'append' | object } & (
  | { type: 'turn/start' | 'step/start' | 'llm/retry' }
  | { type: 'command/run'; data: { name: string } }
  | { type: 'approval/asked'; data: { id: string; callId?: string } }
  | { type: 'approval/decided'; data: { id: string; outcome: string } }
  | { type: 'user/message'; data: Message }
  | { type: 'tool/call'; data: { callId: string } }
  | { type: 'turn/end'; data: TurnEnd }
  | { type: 'assistant/message'; data: Answer }
  | { type: 'tool/result'; data: { message: Message & { source: { callId: string } }; error?: { code?: string } } }
)

export interface Session {
  id: string
  seq: number
  header: { version: number; origin?: string; parentSession?: string }
  events?: readonly SessionEvent[]
  eventAt?(seq: number): SessionEvent | undefined
}

export interface ModelChoice {
  provider: string
  model: string
  reasoningEffort?: string
}

export interface Agent {
  id: string
  ctx: Context
  status: 'idle' | 'running'
  session: Session
  model?: { current(): ModelChoice | undefined; select(choice: ModelChoice): void }
  inbox: {
    nextStep: readonly Message[]
    nextTurn: readonly Message[]
    splice(queue: Queue, start: number, deleteCount: number, inserted: Message[]): Message[]
    remove(id: string): boolean
  }
  followup(message: Message): void
  inject(message: Message): void
  cancel(cause: { kind: 'user' }, options: { keepInbox: boolean }): void
  runMaintenance(job: () => Promise<void>): Promise<void>
  whenIdle(): Promise<void>
}

export interface Execution {
  agent?: Agent
  callId: string
  rootCallId: string
  name: string
  arguments?: { command?: string; timeoutMs?: number; run_in_background?: boolean }
  parent?: unknown
  signal: AbortSignal
}

export interface ToolResult {
  isError: boolean
  content: Block[]
  error?: { message: string }
  /** A shell tool's own account of its command. */
  value?: { jobId?: unknown; timedOut?: unknown } | null
}

export interface ModelRequest extends Partial<ModelChoice> {
  maxTokens?: number
  signal?: AbortSignal
  purpose?: string
  system?: string
  messages: readonly Message[]
  tools?: { name: string }[]
  toolHistory?: unknown
}

export interface PromptPart {
  name: string
  text: string
  interpolate?: boolean
}

/** What a step's prompt is made of. `contexts` go in a message, and `sections` in the system prompt. */
export interface Assembly {
  sections: PromptPart[]
  contexts: PromptPart[]
  tools: { name: string }[]
  variables: Record<string, string | undefined>
  /** Where the prompt is sent as changes: the messages that the log lacks for this one. */
  systemUpdates?(isRetry: false): { message: Message; intent: Pick<SessionEvent, 'surfaceOp'> }[]
}

export interface PolicyDecision {
  kind: string
  reason?: string
}

export interface Failure {
  code: string
  message: string
  status?: number
  providerRetryAfterMs?: number
}

export type RequestAction = { kind: string } | undefined

export interface Llm {
  stream(request: ModelRequest): AsyncIterable<Chunk>
}

export interface Chunk {
  type: string
  reason?: { kind: string; failure?: Failure }
  /** For the model that answered, and of no use to another. */
  replayState?: unknown
}

export interface Question {
  agent?: Agent
  callId?: string
  signal?: AbortSignal
}

export interface CommandRegistry {
  register(definition: {
    name: string
    description: string
    input: { hint: string }
    handler(invocation: { agent: Agent; rawInput: string }): unknown
  }): Disposer
  find(agent: Agent | undefined, name: string): unknown
}

export interface Goal {
  id: string
  revision: number
  phase: string
  activation: string
}

export interface JobRegistry {
  list(caller: Agent | string): DshJob[]
  kill(id: string, caller: Agent | string, reason: string): 'requested' | 'already-finished'
  readAt?(id: string, from: number, caller: string): { chunks: { text: string }[] }
  onJobsChanged?(listener: (owner: Agent | undefined) => void): Disposer
  events?: { subscribe(filter: { owners: 'all' }, listener: (event: { type: string; job?: DshJob }) => void): Disposer }
}

interface DshJob {
  id: string
  label: string
  status: string
  startedAt: number
  finishedAt?: number
  output?: { total: number }
  owner?: string
  ownerSession?: string
}

export interface Connection {
  trustedHosts?: readonly string[]
  requestRejection?(request: IncomingMessage): number | undefined
  fetch?: {
    register(route: {
      path: string
      methods: string[]
      requestBody: 'streaming'
      fetch(request: Request): Promise<Response>
    }): Disposer
  }
}

interface Services {
  agents: { get(id: string): Agent | undefined; list(): Agent[] }
  apiProxy: object
  approval: { request(question: Question & { toolName: string; reason?: string }): Promise<string> }
  commands: CommandRegistry
  connection: Connection
  goals: {
    get(agent: Agent): Goal | undefined
    disarm(agent: Agent): unknown
    resume(agent: Agent, goal: Pick<Goal, 'id' | 'revision'>): unknown
  }
  jobs: JobRegistry
  llm: { stream(request: ModelRequest): AsyncIterable<Chunk> }
  loader: { await(): Promise<unknown> }
  sessionController: object
  sessionPersistence: { root?: string; list(): Promise<({ id: string } | { header: { id: string } })[]> }
  sessionQuery: { readSession(id: string): Promise<{ events: readonly SessionEvent[] }> }
  sessions: { flush(session: Session): Promise<unknown> }
  shell: {
    config?: { graceMs?: number | { get(): number } }
    resolve(request: { command: string; timeoutMs?: number }): { timeoutMs: number }
  }
  shellEnv: {
    register(contributor: {
      name: string
      variables: Record<string, { description: string }>
      resolve(exec: Execution): Record<string, string>
    }): Disposer
  }
  systemPrompt: { assemble(context: Turn & { scope: Agent; session?: Session; modelSelection?: ModelChoice }): Promise<Assembly> }
  tools: object
  subagents: { interrupt(id: string, authority: { kind: 'user'; parentSessionId: string }): void }
  typert: { lookups: { get(key: 'agent'): { resolve(id: string): Promise<Agent | undefined> } | undefined } }
  workspaceRegistry: { archivedSessionIds: readonly string[] }
  webServer: {
    register(route: {
      kind: 'exact'
      path: string
      handler(request: IncomingMessage, response: ServerResponse): Promise<void>
    }): Disposer
  }
}

export type ServiceName = keyof Services

interface Turn {
  agent: Agent
  signal: AbortSignal
}

interface Events {
  'agent/created'(payload: { agent: Agent }): void
  'agent/disposed'(payload: { agent: Agent }): void
  'agent/status'(payload: { agent: Agent; status: Agent['status'] }): void
  'agent/error'(payload: { agent: Agent; error: unknown }): void
  'agent/inbox/inserted'(payload: { agent: Agent; message: Message }): void
  'agent/inbox/claimed'(payload: { agent: Agent; message: Message }): void
  'agent/inbox/discarded'(payload: { agent: Agent; message: Message }): void
  'agent/pre-step'(payload: Turn & { step: number; messages: Message[] }, next: Next<unknown>): Promise<unknown>
  'agent/request'(payload: Turn & { step: number }, next: Next<unknown>): Promise<unknown>
  'agent/request-error'(payload: Turn & { failure: Failure }, next: Next<RequestAction>): Promise<unknown>
  'agent/request-finish'(payload: Turn & { reason: { failure?: Failure } }, next: Next<RequestAction>): Promise<unknown>
  'approval/request'(question: Question, next: Next<unknown>): Promise<unknown>
  'commands/change'(): void
  'domain/changed'(change: { domain: string }): void
  'goal/changed'(payload: { agent: Agent; change: { operation: string } }): void
  'internal/status'(fiber: Fiber): void
  'llm/stream'(this: Llm, request: ModelRequest, next: () => AsyncIterable<Chunk>): AsyncIterable<Chunk>
  'session/event'(session: Session, event: SessionEvent): void
  'subagent/start'(run: { id: string; local: boolean; provider: string }): void
  'subagent/end'(run: { id: string }): void
  'tools/execute'(this: object, exec: Execution, next: Next<ToolResult>): Promise<ToolResult>
  'tools/pre-execute'(exec: Execution, next: Next<unknown>): Promise<unknown>
  'user-questions/request'(question: Question, next: Next<unknown>): Promise<unknown>
}

export interface Fiber {
  isDisposed?: boolean
  /** Null once it is disposed of. */
  uid?: number | null
  state: number
  parent: Context
}

export interface ListenerOptions {
  prepend?: boolean
  global?: boolean
}

export interface Context extends Pick<Services, 'agents'> {
  fiber: Fiber
  logger: Record<'error' | 'warn' | 'info', (format: string, text: string) => void>
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  inject<Name extends keyof Services>(names: Name[], plugin: (ctx: Context & Pick<Services, Name>) => void): unknown
  on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: ListenerOptions): Disposer
  effect(register: () => Disposer | Iterable<Disposer>): Disposer
  waterfall(scope: object, name: 'tools/execute', exec: Execution, body: Next<ToolResult>): Promise<ToolResult>
  waterfall(scope: object, name: 'tools/pre-execute', exec: Execution, last: Next<unknown>): Promise<PolicyDecision>
}
