// With no addon, DSH runs as if the plugin were not there, and every way in says why.
import { mountCommands } from './commands.ts'
import type { Context } from './dsh/types.ts'
import { mountRoute, refusal } from './route.ts'

export function explainAbsence(ctx: Context, error: unknown): void {
  const platform = `${process.platform}-${process.arch}`
  const cause = String(error instanceof Error ? error.message : error).split('\n')[0]
  // The addon chooses the language, so this says it in both.
  const text = [
    `dsh-task-control is off: its native addon for ${platform} could not be loaded.`,
    `dsh-task-control 已停用：无法加载适用于 ${platform} 的原生模块。`,
    `(${cause})`,
  ].join(' ')

  console.error(text)
  mountRoute(ctx, async () => refusal(503, text))
  mountCommands(ctx, {
    short: ['pause', 'resume', 'cancel', 'jobs', 'tasks'],
    register: (registry, name) =>
      registry.register({ name, description: text, input: { hint: '…' }, handler: () => ({ kind: 'error', text }) }),
  })
}
