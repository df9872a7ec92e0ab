// The line to the addon. It owns the promises, timers and signals that the addon's effects refer to.
import type { Effect, Gate, Hook, HostEvent, Sign, Startup, Verdict } from '../generated/types.ts'
import type { Addon, Core } from './addon.ts'
import { Background } from './background.ts'
import type { Context } from './dsh/types.ts'
import type { Connection } from './hooks/connection.ts'
import { Subscribers } from './subscribers.ts'

const PASS: Verdict = { kind: 'pass' }

export class Link {
  readonly core: Core
  readonly background: Background
  readonly subscribers: Subscribers
  /** By agent: carries its model request. */
  readonly connections = new Map<string, Connection>()
  /** By `callKey`: kills the call. */
  readonly killers = new Map<string, AbortController>()
  /** By subagent: ends once DSH has put it away, and has sent its report. */
  readonly subagentRuns = new Map<string, PromiseWithResolvers<void>>()
  onLanguageChanged?: () => void
  onSettingsChanged?: () => void
  onEnded?: (session: string, cancelled: boolean) => void

  readonly #ctx: Context
  readonly #waits = new Map<number, { resolve(value: unknown): void; expiry?: NodeJS.Timeout }>()
  readonly #timers = new Set<NodeJS.Timeout>()
  readonly #signs = new Set<string>()
  #isInsideLog = false

  constructor(ctx: Context, addon: Addon, startup: Startup, perform: (ctx: Context, link: Link, it: Effect) => void) {
    this.#ctx = ctx
    const performAll = (effects: Effect[]) => effects.forEach((effect) => this.guard(() => perform(ctx, this, effect)))
    this.core = new addon.Core(JSON.stringify(startup), {
      perform: (json) => {
        const effects = JSON.parse(json) as Effect[]
        if (this.#isInsideLog) queueMicrotask(() => performAll(effects))
        else performAll(effects)
      },
      wait: (ticket) => new Promise((resolve) => this.#waits.set(ticket, { resolve })),
      log: (level, text) => ctx.logger[level]('%s', `task-control: ${text}`),
    })
    this.background = new Background(ctx, this)
    this.subscribers = new Subscribers(this.warn)
  }

  readonly warn = (problem: unknown): void => {
    this.#ctx.logger.warn('%s', `task-control: ${problem instanceof Error ? problem.stack : String(problem)}`)
  }

  /** Runs `work`, and logs what it throws: a fault of ours must not reach DSH. */
  guard<T>(work: () => T): T | undefined {
    try {
      return work()
    } catch (error) {
      this.warn(error)
      return undefined
    }
  }

  tell(agent: string, event: HostEvent): void {
    this.guard(() => this.core.tell(agent, JSON.stringify(event)))
  }

  /** For events seen while DSH appends to the log, where no effect may append again. */
  tellFromLog(agent: string, event: HostEvent): void {
    this.#isInsideLog = true
    this.tell(agent, event)
    this.#isInsideLog = false
  }

  /** Tells the checks, once, that DSH has called a hook. */
  called(hook: Hook): void {
    this.#note(hook, { called: hook })
  }

  hasCalled(hook: Hook): boolean {
    return this.#signs.has(hook)
  }

  /** Tells them, once, of something that DSH does only after a hook. */
  witness(sign: Sign & string): void {
    this.#note(sign, sign)
  }

  #note(key: string, sign: Sign): void {
    if (this.#signs.has(key)) return
    this.#signs.add(key)
    this.guard(() => this.core.noteSign(JSON.stringify(sign)))
  }

  /** Asks whether the agent may go on. A wait also ends when `signal` fires, since DSH then stops the work itself. */
  gate(agent: string, gate: Gate, signal?: AbortSignal): Verdict | Promise<Verdict> {
    try {
      const verdict = this.core.gate(agent, JSON.stringify(gate)) ?? PASS
      return verdict instanceof Promise && signal ? untilAborted(verdict, signal) : verdict
    } catch (error) {
      // This ends a turn that had to be held, so that nothing passes. If it throws too, the turn fails.
      this.core.fault(agent, String(error))
      return PASS
    }
  }

  resolve(ticket: number, value: unknown): void {
    const wait = this.#waits.get(ticket)
    this.#waits.delete(ticket)
    clearTimeout(wait?.expiry)
    wait?.resolve(value)
  }

  expireAfter(ticket: number, ms: number): void {
    const wait = this.#waits.get(ticket)
    if (wait) wait.expiry = setTimeout(() => this.guard(() => this.core.expire(ticket)), ms)
  }

  after(ms: number, work: () => void): void {
    const timer = setTimeout(() => {
      this.#timers.delete(timer)
      this.guard(work)
    }, ms)
    this.#timers.add(timer)
  }

  release(): void {
    this.guard(() => this.core.release())
    for (const timer of this.#timers) clearTimeout(timer)
    for (const ticket of this.#waits.keys()) this.resolve(ticket, PASS)
  }
}

export function callKey(agent: string, callId: string): string {
  return `${agent}\n${callId}`
}

async function untilAborted(verdict: Promise<Verdict>, signal: AbortSignal): Promise<Verdict> {
  if (signal.aborted) return PASS
  const aborted = Promise.withResolvers<Verdict>()
  const onAbort = () => aborted.resolve(PASS)
  signal.addEventListener('abort', onAbort)
  try {
    return await Promise.race([verdict, aborted.promise])
  } finally {
    signal.removeEventListener('abort', onAbort)
  }
}
