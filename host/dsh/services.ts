// Which of the services that a feature needs this DSH has, and what it calls itself.
import { createRequire } from 'node:module'
import type { Service, Versions } from '../../generated/types.ts'
import type { Context, ServiceName } from './types.ts'

/** Any one of a list will do. */
const NAMES: Record<Service, ServiceName[]> = {
  commands: ['commands'],
  connection: ['connection'],
  jobs: ['jobs'],
  sessionController: ['sessionController', 'apiProxy'],
  shellEnv: ['shellEnv'],
  tools: ['tools'],
  typert: ['typert'],
}

/** Reports once all plugins have started, and again whenever one of the services comes or goes. */
export function followServices(ctx: Context, report: (lacking: Service[]) => void): void {
  let isLive = true
  let pending: Promise<unknown> | undefined
  function look(): void {
    pending ??= Promise.allSettled([ctx.get('loader')?.await()]).then(() => {
      pending = undefined
      if (isLive) report((Object.keys(NAMES) as Service[]).filter((it) => !NAMES[it].some((name) => ctx.get(name))))
    })
  }
  ctx.effect(() => () => (isLive = false))
  for (const name of Object.values(NAMES).flat()) {
    ctx.inject([name], (scope) => {
      look()
      scope.effect(() => look)
    })
  }
  look()
}

/** All of DSH's packages have its version. A linked install cannot find them. */
export function versions(): Versions {
  const node = process.versions.node
  try {
    return { node, dsh: createRequire(import.meta.url)('@deepseek-ai/dsh-llm/package.json').version }
  } catch {
    return { node }
  }
}
