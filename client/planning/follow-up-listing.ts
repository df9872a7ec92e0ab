import type { FollowUpsView, Suggestion, TaskView } from '../../generated/types.ts'
import { isBusy } from '../status.ts'
import { joinFacts } from '../text/format.ts'
import type { Text } from '../text/index.ts'

export interface Offer extends Suggestion {
  turn: number
}

export type Row = { key: string } & ({ run: string; title?: string } | (Offer & { run: null }))

export const waitingIn = (view: FollowUpsView) => rowsOf(view).filter(({ run }) => run === null)

/** A suggestion keeps its place when it is started. The other started tasks follow, newest first. */
export function rowsOf({ suggestions, started }: FollowUpsView): Row[] {
  const { turn, tasks } = suggestions ?? { turn: 0, tasks: [] }
  const others = started.filter((id) => !tasks.some(({ run }) => run === id)).toReversed()
  return [
    ...tasks.map((task) => ({ ...task, turn, key: `${turn}:${task.id}` })),
    ...others.map((run) => ({ run, key: run })),
  ]
}

/** A name for each thing that the user should see when it first appears. */
export function newsOf(view: FollowUpsView): string[] {
  return [...waitingIn(view).map(({ key }) => key), ...view.started]
}

export function summaryOf(text: Text, view: FollowUpsView, tasks: ReadonlyMap<string, TaskView>): string {
  const runs = view.started.map((id) => tasks.get(id))
  const busy = runs.filter(isBusy).length
  const paused = runs.filter((task) => task?.phase === 'paused').length
  const failed = runs.filter((task) => task?.phase === 'idle' && task.failure !== null).length
  const say = (n: number, words: (n: number) => string) => n > 0 && words(n)
  return joinFacts(
    view.isSuggesting ? text.followUps.suggesting : say(waitingIn(view).length, text.followUps.suggested),
    say(paused, text.overview.paused),
    say(failed, text.followUps.failed),
    say(busy - paused, text.overview.running),
    say(runs.length - busy - failed, text.followUps.ended),
  )
}
