// The addon's planning half. src/binding/planner.rs is its other side.
import type { Ask, PlanAnswer } from '../../generated/types.ts'

/** What a job says, as JSON text. It asks one thing at a time, and `done` comes last. */
export type JobMessage = { ask: Ask } | { news: string } | { done: PlanAnswer }

export interface Line {
  answer(json: string): void
  fail(error: string): void
}

export interface Planner {
  start(job: string, listener: (message: string) => void): Line
  announce(topic: string): void
  /** Whether another host is running the task. The core shows such a task as idle. */
  runsElsewhere(session: string): boolean
  command(): [name: string, description: string, hint: string]
  /** What follows `tasks` in the input of `/task-control`. */
  withinLongForm(input: string): string | null
  /** A list of `ToolSchema` as JSON text. */
  boardTools(): string
  /** `Settings` as JSON text. */
  settings(): string
}
