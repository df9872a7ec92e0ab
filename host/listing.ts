// Makes the answer of `list()`. The addon sends only the tasks that may have changed, so the rest are kept here.
import type { Listed, TaskState } from '../generated/types.ts'

type Scalar = string | number | boolean | null
type Nested = { [Key in keyof TaskState as TaskState[Key] extends Scalar ? never : Key]: TaskState[Key] }

interface Task {
  states: TaskState[]
  /** A copy that nobody has been given yet. */
  spare?: TaskState[] | undefined
}

/** This many tasks are copied in about a millisecond. */
const SLICE = 500

/** A caller may change what it gets, so each gets a copy. Those of a long list are made ahead, a slice at a time. */
export function newListing(): (listed: string) => TaskState[] {
  let tasks: Task[] = []
  let timer: NodeJS.Timeout | undefined

  function makeSpares(from: number): void {
    clearTimeout(timer)
    if (from >= tasks.length) return
    timer = setTimeout(() => {
      for (const task of tasks.slice(from, from + SLICE)) task.spare ??= task.states.map(copyState)
      makeSpares(from + SLICE)
    }).unref()
  }

  return (json) => {
    const before = tasks
    tasks = (JSON.parse(json) as Listed[]).map((task) => (typeof task === 'number' ? before[task]! : { states: task }))
    const states: TaskState[] = []
    for (const task of tasks) {
      states.push(...(task.spare ?? task.states.map(copyState)))
      task.spare = undefined
    }
    makeSpares(SLICE)
    return states
  }
}

/** Naming the fields takes half the time of `copy`. */
function copyState(state: TaskState): TaskState {
  const nested: Nested = {
    can: copyFlat(state.can),
    pause: copy(state.pause),
    calls: state.calls.map(copyFlat),
    interruptedTool: state.interruptedTool && copyFlat(state.interruptedTool),
    deferredTools: state.deferredTools && state.deferredTools.map(copyFlat),
    resumeContent: copy(state.resumeContent),
    waitingFor: copy(state.waitingFor),
    frozenCalls: copy(state.frozenCalls),
    jobs: copy(state.jobs),
    finishedJobs: copy(state.finishedJobs),
    limits: copy(state.limits),
    retry: copy(state.retry),
    cancelled: copy(state.cancelled),
    answers: copy(state.answers),
    leftAlone: copy(state.leftAlone),
    problems: copy(state.problems),
  }
  return Object.assign({ ...state }, nested)
}

function copyFlat<T extends Record<string, Scalar>>(value: T): T {
  return { ...value }
}

/** `structuredClone` takes longer than parsing it all again. */
function copy<T>(value: T): T {
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) return (value.length === 0 ? [] : value.map(copy)) as T
  const twin = { ...value }
  for (const key in twin) if (typeof twin[key] === 'object') twin[key] = copy(twin[key])
  return twin
}
