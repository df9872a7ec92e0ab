// Finds the native addon for this platform. src/binding/mod.rs is its other side.
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import type { RouteAnswer, TaskState, Verdict } from '../generated/types.ts'
import type { CommandRegistry, Context, Disposer } from './dsh/types.ts'
import type { Planner } from './planning/addon.ts'
import type { TaskControl } from './service.ts'

/** The result of background work, for `finish`. */
export type Finished = { readonly __brand: 'Finished' }

/** Events, gates, effects and the start-up travel as JSON text of the generated types. */
export interface Core {
  /** The environment variable that holds a command's mark. */
  readonly markVariable: string
  tell(agent: string, event: string): void
  /** These two pull entries from `older`, as far back as they need. */
  readLog(agent: string, since: number, older: () => string | undefined): void
  rejoin(agent: string, older: () => string | undefined): void
  /** Null lets the agent pass. */
  gate(agent: string, gate: string): Verdict | Promise<Verdict> | null
  /** Returns the mark for a command that is about to start. */
  spawn(agent: string, spawning: string): string | null
  /** The host has started the first process of the mark's command. */
  launched(mark: string, pid: number): void
  launchEnded(pid: number): void
  /** Parks the agent's task if it is held, since what broke can no longer be trusted to hold it. */
  fault(agent: string, detail: string): void
  /** These two take a `Sign`, and a list of `Service`, as JSON text. */
  noteSign(sign: string): void
  setLacking(services: string): void
  setArchived(sessions: readonly string[]): void
  /** Resolves once no process is being thawed or ended. */
  whenSignalled(): Promise<unknown>
  route(body: string): Promise<RouteAnswer>
  /** Takes a `Caller` as JSON text. */
  admits(caller: string): boolean
  refuseBody(contentType: string, size: number): [status: number, error: string] | null
  tick(): void
  expire(ticket: number): void
  save(): [written: Promise<Finished>, agents: string[]] | null
  survey(): Promise<Finished>
  signal(): Promise<Finished> | null
  thawAbandoned(): Promise<Finished>
  findDue(): Promise<Finished>
  reply(ticket: number, texts: string[]): void
  finish(finished: Finished): void
  provide(ctx: Context, subscribe: TaskControl['subscribe'], toList: (listed: string) => TaskState[]): void
  registerCommand(registry: CommandRegistry, name: string): Disposer
  /** Returns the agents whose turns it ends. */
  close(hostStops: boolean): string[]
  release(): void
}

export interface Port {
  perform(effects: string): void
  wait(ticket: number): Promise<unknown>
  log(level: keyof Context['logger'], text: string): void
}

export interface Addon {
  Core: new (startup: string, port: Port) => Core
  Planner: new (core: Core) => Planner
}

/** Musl's file has another name on each distribution. Asking `process.report` would take tens of milliseconds. */
const GLIBC = /\/libc(\.so\.6|-2\.[\d.]+so)/

export function platform(): string {
  const isMusl = process.platform === 'linux' && !GLIBC.test(readFileSync('/proc/self/maps', 'latin1'))
  return `${process.platform}-${process.arch}${isMusl ? '-musl' : ''}`
}

export function loadAddon(folder = join(import.meta.dirname, 'addon')): Addon {
  return createRequire(import.meta.url)(join(folder, `${platform()}.node`)) as Addon
}
