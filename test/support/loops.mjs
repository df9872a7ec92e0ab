// Commands that count in a file, so that a test sees whether they make progress. Linux only.
import assert from 'node:assert/strict'
import { existsSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { created, processesIn, statesIn } from './processes.mjs'
import { giveItAChance } from './scenes.mjs'
import { poll } from './waiting.mjs'

/** Counts in the file `name` until the file `go` exists. It prints nothing, so it can outlive whoever reads it. */
export const loop = (name = 'count') =>
  `until [ -e go ] || ((SECONDS > 900)); do echo >> ${name}; sleep 0.05; done`

/** A call that ends at once, and leaves a loop running. */
export const nohupLoop = (name) => `nohup bash -c '${loop(name)}' >/dev/null 2>&1 &`

export const has = (folder, name) => existsSync(join(folder, name))
export const countIn = (folder, name = 'count') => statSync(join(folder, name)).size
export const endLoops = (folder) => writeFileSync(join(folder, 'go'), '')

export async function goesOn(folder, name = 'count') {
  await created(folder, name)
  const before = countIn(folder, name)
  await poll(() => countIn(folder, name) > before, `${name} to grow. Its processes are: ${statesIn(folder)}`, 20)
}

export async function standsStill(host, folder, name = 'count') {
  const before = countIn(folder, name)
  await giveItAChance(host)
  // A parent inside vfork waits in the kernel for its stopped child.
  assert.match(statesIn(folder), /^[TD]+$/)
  assert.equal(countIn(folder, name), before)
}

export const allEnded = (folder) => poll(() => processesIn(folder).length === 0, `the processes in ${folder} to end`, 20)

/** Kills, by pid, whatever works in a folder that the test has made. */
export function killAllIn(folder) {
  function killOnce() {
    const found = processesIn(folder)
    for (const { pid } of found) {
      try {
        process.kill(pid, 'SIGKILL')
      } catch (error) {
        if (error.code !== 'ESRCH') throw error
      }
    }
    return found.length === 0
  }
  return poll(killOnce, `the processes in ${folder} to die`, 20)
}

/** Starts a task with a step for each call, and waits for `files`. `cleanUp` takes what ends its processes. */
export async function runCommands(host, cleanUp, calls, ...files) {
  const session = await host.session()
  cleanUp(() => killAllIn(session.cwd))
  const script = host.model.script(calls.map((call) => ({ calls: [call] })))
  await session.prompt(script.prompt)
  await Promise.all(files.map((name) => created(session.cwd, name)))
  return { session, script, cwd: session.cwd }
}

/** Checks that `/jobs` controls the session's one job, which is a loop. */
export async function freezeThawAndKill(host, session, id) {
  await session.command(`/jobs freeze ${id}`)
  await session.until((state) => state.jobs[0].frozen)
  await standsStill(host, session.cwd)
  await session.command(`/jobs thaw ${id}`)
  await goesOn(session.cwd)
  await session.command(`/jobs kill ${id}`)
  await allEnded(session.cwd)
  await session.until((state) => state.jobs.length === 0)
}
