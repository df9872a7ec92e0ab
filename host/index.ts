// The plugin's entry: loads the addon, and joins it to DSH.
import { type Addon, loadAddon } from './addon.ts'
import { type Commands, mountCommands } from './commands.ts'
import { followServices, versions } from './dsh/services.ts'
import type { Context } from './dsh/types.ts'
import { perform } from './effects.ts'
import { followAgents } from './hooks/agents.ts'
import { gateAnswers } from './hooks/answers.ts'
import { followArchive } from './hooks/archive.ts'
import { gateCalls } from './hooks/calls.ts'
import { followInbox } from './hooks/inbox.ts'
import { followLog } from './hooks/log.ts'
import { followArrivals, recheckPolicies } from './hooks/policies.ts'
import { followProcesses } from './hooks/processes.ts'
import { gateRequests } from './hooks/requests.ts'
import { gateSteps } from './hooks/steps.ts'
import { Link } from './link.ts'
import { newListing } from './listing.ts'
import { explainAbsence } from './off.ts'
import { withTasksCommand } from './planning/command.ts'
import { mountPlanning } from './planning/index.ts'
import { mountRoute } from './route.ts'
import { closeWithHost } from './shutdown.ts'

export type * from './service.ts'

export const name = 'task-control'
export const inject = ['agents']

/** DSH 0.2 starts a reloaded plugin while the old one still writes its last records. */
let predecessor: Promise<unknown> | undefined

export async function apply(ctx: Context, config?: unknown): Promise<void> {
  await predecessor
  let addon: Addon
  let link: Link
  try {
    const { DSH_TASK_CONTROL_STATE_DIR: stateDir, DSH_HOME: home } = process.env
    const startup = { stateDir, home, config, versions: versions() }
    addon = loadAddon()
    link = new Link(ctx, addon, startup, perform)
  } catch (error) {
    return explainAbsence(ctx, error)
  }

  // One effect, so that its parts end in reverse order: the hooks still hold the tasks while those are parked.
  ctx.effect(function* () {
    // Of these three, each listens ahead of the one before it.
    const callHooks = [recheckPolicies, gateCalls, followArrivals]
    for (const hook of [gateSteps, gateRequests, ...callHooks, gateAnswers, followInbox, followLog, followAgents]) {
      yield* hook(ctx, link)
    }
    yield* closeWithHost(ctx, link, (closing) => (predecessor = closing))
  })
  followServices(ctx, (lacking) => link.guard(() => link.core.setLacking(JSON.stringify(lacking))))
  followProcesses(ctx, link)
  followArchive(ctx, link)
  link.core.provide(ctx, link.subscribers.subscribe, newListing())
  const planning = mountPlanning(ctx, addon, link)
  const commands: Omit<Commands, 'free'> = {
    register: (registry, command) => link.core.registerCommand(registry, command),
    onStale: (refresh) => (link.onLanguageChanged = refresh),
  }
  mountCommands(ctx, withTasksCommand(commands, planning))
  mountRoute(ctx, link.core, async (body) => {
    if (planning.planner.takes(body)) return { answer: await planning.run({ route: { body } }), status: 200 }
    const answer = await link.core.route(body)
    return { answer, status: answer.snapshot === null && answer.reply !== null ? 400 : 200 }
  })

  void link.background.once('thawAbandoned')
  // Only a profile with a page can open stored sessions, and only once all its plugins are there.
  ctx.inject(['connection'], () => {
    Promise.resolve(ctx.get('loader')?.await()).then(() => link.background.once('findDue'), link.warn)
  })
}
