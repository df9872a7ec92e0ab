// Commands whose processes a test can find, and what those are doing. Linux only.
import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, readlinkSync, watch } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { withDeadline } from './waiting.mjs'

/** The live processes that work in `folder`, as `{ pid, state, ticks }`. It sees into a sandbox too. */
export function processesIn(folder) {
  const describe = (pid) => {
    try {
      if (readlinkSync(`/proc/${pid}/cwd`) !== folder) return []
      const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ')
      return { pid: Number(pid), state: fields[0], ticks: Number(fields[11]) + Number(fields[12]) }
    } catch {
      // It ended meanwhile.
      return []
    }
  }
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap(describe)
}

export const statesIn = (folder) => [...new Set(processesIn(folder).map(({ state }) => state))].join('')

/** Resolves once a command has made this file. */
export async function created(folder, name) {
  const { promise, resolve } = Promise.withResolvers()
  const check = () => existsSync(join(folder, name)) && resolve()
  const watcher = watch(folder, check)
  check()
  await withDeadline(promise, () => `${name} to be created`).finally(() => watcher.close())
}

/** A named pipe that a command can wait on. Calling the result lets the command go on. */
export function pipeIn(folder, name) {
  execFileSync('mkfifo', [join(folder, name)])
  return (text = '') => writeFile(join(folder, name), text)
}
