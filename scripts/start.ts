// npm start [-- 0.1 | 0.2]: a real `dsh web` in a scratch home, with the plugin and a scripted model.
import { Host } from '../test/support/host.mjs'
import { startModel } from '../test/support/model/server.mjs'
import { makeRepository } from '../test/support/planning.mjs'
import { ensureHost } from './lib/hosts.ts'
import { Failure, main } from './lib/run.ts'
import { sampleStep, sampleSuggestions } from './lib/sample-task.ts'
import { stage } from './lib/stage.ts'

/** The listeners stay, so that a second signal cannot cut the clean-up short. */
function interruption(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => resolve())
  })
}

// 0.1 runs wherever Node does; 0.2 needs Python, and a wheel for this platform.
await main(async ([version = '0.1']) => {
  await ensureHost(version)
  await stage()

  const interrupted = interruption()
  const model = await startModel({ title: 'Sample release', unscripted: sampleStep, suggest: sampleSuggestions })
  const host = new Host(version, { model, workTools: false })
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
