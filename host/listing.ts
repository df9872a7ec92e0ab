// Makes the answer of `list()`. The addon sends only the tasks that may have changed, so the rest are kept here.
import type { Listed, TaskState } from '../generated/types.ts'

export function newListing(): (listed: string) => TaskState[] {
  let tasks: TaskState[][] = []
  return (json) => {
    const before = tasks
    tasks = (JSON.parse(json) as Listed[]).map((task) => (typeof task === 'number' ? before[task]! : task))
    const states: TaskState[] = []
    for (const task of tasks) for (const state of task) states.push(copy(state))
    return states
  }
}

/** The caller may change what it gets. `structuredClone` takes longer than parsing it all again. */
function copy<T>(value: T): T {
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) return value.map(copy) as T
  const twin = { ...value }
  for (const key in twin) if (typeof twin[key] === 'object') twin[key] = copy(twin[key])
  return twin
}
