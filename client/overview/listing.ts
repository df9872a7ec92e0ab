import type { TaskView } from '../../generated/types.ts'

type Tasks = ReadonlyMap<string, TaskView>

export interface Row {
  task: TaskView
  /** 0 for a task, 1 for its subagent, and so on. */
  depth: number
}

/** A subagent counts only when it was paused alone. */
export function countPaused(tasks: Tasks): number {
  return [...tasks.values()].filter((task) => task.phase === 'paused' && task.pause?.owner === task.sessionId).length
}

export function countRunning(tasks: Tasks): number {
  return [...tasks.values()].filter(({ parentId, phase }) => !parentId && (phase === 'running' || phase === 'pausing'))
    .length
}

/**
 * Whatever runs, is paused or has failed, below its parents. A task that was cancelled since `openedAt` stays too:
 * otherwise the next row would slide under the pointer, and a double click would cancel two tasks.
 */
export function rowsOf(tasks: Tasks, openedAt: number): Row[] {
  const isOfInterest = ({ parentId, phase, failure, jobs, cancelled }: TaskView) =>
    phase !== 'idle'
    || failure !== null
    || (parentId === null && jobs.length > 0)
    || (cancelled !== null && cancelled.at >= openedAt)

  function lineOf(task: TaskView): TaskView[] {
    const parent = task.parentId === null ? undefined : tasks.get(task.parentId)
    return parent ? [...lineOf(parent), task] : [task]
  }

  const all = [...tasks.values()]
  const shown = new Set(all.filter(isOfInterest).flatMap(lineOf))
  return all.filter((task) => shown.has(task)).map((task) => ({ task, depth: lineOf(task).length - 1 }))
}
