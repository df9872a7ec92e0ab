// Tells a session that its worktree was removed, and lets removed worktrees expire.
import { stat } from 'node:fs/promises'
import { checkFolderFirst } from '../dsh/planning/folders.ts'
import type { Context } from '../dsh/types.ts'
import type { Link } from '../link.ts'
import type { Jobs } from './jobs.ts'

const TIDY_EVERY_MS = 3_600_000

export function mountWorktrees(ctx: Context, link: Link, jobs: Jobs): void {
  checkFolderFirst(ctx, async (folder) => {
    if (await stat(folder).catch(() => undefined)) return
    const { reply } = await jobs.run({ folderMissing: { folder } })
    if (!reply.ok) throw new Error(reply.error)
  })

  async function tidyUp(): Promise<void> {
    const { reply } = await jobs.run('tidyUp')
    if (!reply.ok) link.warn(reply.error)
  }

  // A profile with no page would wait for this before it exits.
  ctx.inject(['connection'], (scope) =>
    scope.effect(() => {
      const run = () => void tidyUp().catch(link.warn)
      const timer = setInterval(run, TIDY_EVERY_MS).unref()
      run()
      return () => clearInterval(timer)
    }),
  )
}
