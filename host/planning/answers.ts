// Answers what planning's jobs ask of DSH.
import type { Ask } from '../../generated/Ask.ts'
import type { SessionFacts } from '../../generated/SessionFacts.ts'
import { dshOf } from '../dsh/planning/types.ts'
import { loadAgent, parentOf } from '../dsh/sessions.ts'
import type { Context } from '../dsh/types.ts'
import type { Link } from '../link.ts'

export async function answer(ctx: Context, _link: Link, ask: Ask): Promise<unknown> {
  if (ask.kind === 'workspaces') {
    return (
      dshOf(ctx)
        .get('workspaceRegistry')
        ?.list()
        .map(({ id, path, title }) => ({ id, path, title })) ?? []
    )
  }
  if (ask.kind !== 'session') throw new Error('not built yet')
  if (!ctx.agents.get(ask.session)) await loadAgent(ctx, ask.session)
  const agent = ctx.agents.get(ask.session)!
  const { cwd } = agent.session.header as { cwd?: string }
  return { cwd: cwd ?? process.cwd(), isSubagent: parentOf(agent) !== undefined } satisfies SessionFacts
}
