import { count } from '../count.ts'

export const planningEn = {
  run: {
    open: 'Open session',
    missing: 'DSH cannot open this session. It may have been deleted.',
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
    removed: 'Worktree removed',
  },
}
