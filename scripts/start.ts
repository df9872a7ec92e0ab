// npm start [-- 0.1 | 0.2]: a real `dsh web` in a scratch home, with the plugin and a scripted model.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { platform } from '../host/addon.ts'
import { Host } from '../test/support/host.mjs'
import { startModel } from '../test/support/model/server.mjs'
import { makeRepository } from '../test/support/planning.mjs'
import { ensureHost } from './lib/hosts.ts'
import { distDir, root, stagedPackage } from './lib/paths.ts'
import { Failure, main, outputOf } from './lib/run.ts'
import { sampleStep, sampleSuggestions } from './lib/sample-task.ts'
import { distIsCurrent } from './lib/source-hash.ts'
import { stage } from './lib/stage.ts'

/** The listeners stay, so that a second signal cannot cut the clean-up short. */
function interruption(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => resolve())
  })
}

/** The folder to install from: this checkout while its dist/ will do, and otherwise a fresh build. */
async function pluginFolder(): Promise<string> {
  const hasAddon = existsSync(join(distDir, 'addon', `${platform()}.node`))
  if (hasAddon && distIsCurrent()) return root

  const why = hasAddon ? 'The sources have changed since dist/ was built' : `dist/ has no addon for ${platform()}`
  if (!outputOf('cargo', ['--version'])) {
    throw new Failure(`${why}. Building the plugin needs Rust, and cargo is not on PATH. See https://rustup.rs.`)
  }
  console.error(`${why}, so the plugin is built first.`)
  await stage()
  return stagedPackage
}

// 0.1 runs wherever Node does; 0.2 needs Python, and a wheel for this platform.
await main(async ([version = '0.1']) => {
  const plugin = await pluginFolder()
  await ensureHost(version)

  const interrupted = interruption()
  const model = await startModel({ title: 'Sample release', unscripted: sampleStep, suggest: sampleSuggestions })
  const host = new Host(version, { plugin, model, workTools: false })
  try {
    await host.start()
    await host.dismissWelcome()
    makeRepository(host.workspace)
    await host.addWorkspace(host.workspace)
    console.log(`\nDSH ${version} is running with dsh-task-control:\n\n  ${host.loginUrl}\n`)
    console.log('Send any message to start a sample task, and /tasks after it for follow-ups in Git worktrees.')
    console.log('No API key is used. Ctrl-C stops DSH and deletes its files.')

    const exit = await Promise.race([interrupted, host.exited])
    if (exit) throw new Failure(`DSH exited:\n${host.log()}`)
  } finally {
    await host.close()
    model.close()
  }
})
