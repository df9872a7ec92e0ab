// With no addon, DSH runs as if the plugin were not there, and every way in says why.
import { mountCommands } from './commands.ts'
import type { Context } from './dsh/types.ts'
import { mountRefusingRoute } from './route.ts'

export function explainAbsence(ctx: Context, error: unknown): void {
  const platform = `${process.platform}-${process.arch}`
  const cause = String(error instanceof Error ? error.message : error).split('\n')[0]
  // The addon chooses the language, so this says it in both.
  const notice = [
    `dsh-task-control is off: its native addon for ${platform} could not be loaded.`,
    `dsh-task-control 已停用：无法加载适用于 ${platform} 的原生模块。`,
  ].join(' ')
  const text = `${notice} (${cause})`

  console.error(text)
  // The cause can name a folder, so it goes only to callers that DSH has let in.
  mountRefusingRoute(ctx, (isChecked) => (isChecked ? text : notice))
  mountCommands(ctx, {
    free: (isTaken) => ['pause', 'resume', 'cancel', 'jobs', 'tasks'].filter((name) => !isTaken(name)),
    register: (registry, name) =>
      registry.register({ name, description: text, input: { hint: '…' }, handler: () => ({ kind: 'error', text }) }),
  })
}
