// The addon's planning half. src/binding/planner.rs is its other side.
import type { Ask, PlanAnswer } from '../../generated/types.ts'

/** What a job says, as JSON text. It asks one thing at a time, and `done` comes last. */
export type JobMessage = { ask: Ask } | { done: PlanAnswer }

export interface Line {
  answer(json: string): void
  fail(error: string): void
}

export interface Planner {
  /** Null for a job that has nothing to do. The listener gets null for what the job tells the core. */
  start(job: string, listener: (message: string | null) => void): Line | null
  takes(body: string): boolean
  freeCommands(isTaken: (name: string) => boolean): string[]
  command(): [name: string, description: string, hint: string]
  /** What follows `tasks` in the input of `/task-control`. */
  withinLongForm(input: string): string | null
  /** A list of `ToolSchema` as JSON text. */
  freeTools(isTaken: (name: string) => boolean): string
}
