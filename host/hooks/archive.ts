// Reports which sessions are archived. None of those resumes by itself.
import type { Context } from '../dsh/types.ts'
import type { Link } from '../link.ts'
import { EVERYWHERE } from './order.ts'

export function followArchive(outer: Context, link: Link): void {
  outer.inject(['workspaceRegistry'], (ctx) => {
    const { workspaceRegistry } = ctx
    const report = () => link.guard(() => link.core.setArchived(workspaceRegistry.archivedSessionIds))
    // The registry takes up its new state only after the store has announced it.
    ctx.on('domain/changed', ({ domain }) => void (domain === 'workspace' && setImmediate(report)), EVERYWHERE)
    report()
  })
}
