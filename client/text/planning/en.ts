import { count } from '../count.ts'

export const planningEn = {
  followUps: {
    title: 'Follow-ups',
    suggesting: 'Thinking of next tasks…',
    suggested: (n: number) => `${n} suggested`,
    ended: (n: number) => `${n} ended`,
    failed: (n: number) => `${n} failed`,
    start: 'Start',
    starting: 'Starting…',
    startAll: 'Start all',
    save: 'Save as card',
    saved: 'On the board',
    dismiss: 'Dismiss suggestions',
    origin: 'Parent session',
    startedFrom: 'Started from',
    untitledParent: 'its parent session',
  },

  run: {
    open: 'Open session',
    missing: 'DSH cannot open this session. It may have been deleted.',
    controls: 'Controls of this task',
    branch: 'Branch',
    result: 'Result',
    endings: {
      completed: (time: string) => `Finished at ${time}`,
      stopped: (time: string) => `Stopped at ${time}`,
      failed: (time: string) => `Failed at ${time}`,
    },
    noAnswer: 'The model gave no answer.',
    changed: (n: number) => `${count(n, 'file')} changed`,
    unchanged: 'No file changed.',
    changes: { added: 'Added', modified: 'Changed', deleted: 'Deleted' },
    moreFiles: (n: number) => `… and ${count(n, 'more file')}`,
    remove: 'Remove worktree',
    removeAnyway: 'Remove anyway',
    restore: 'Restore worktree',
    keptUntil: (time: string) => `Its files and commits are kept until ${time}.`,
    removed: 'Worktree removed',
  },
}
