// Runs the `dsh` command, cut off from the developer's own home, keys and settings.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, symlinkSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { ensureHost } from '../../scripts/lib/hosts.ts'
import { root } from '../../scripts/lib/paths.ts'
import { pathOn } from './dialects.mjs'
import { Changes, withDeadline } from './waiting.mjs'

const userFolder = (home) => join(dirname(home), 'user')

/** Makes the host's `~/.dsh` lead to its DSH_HOME, and returns that path. */
export function linkDefaultHome({ home }) {
  const link = join(userFolder(home), '.dsh')
  mkdirSync(dirname(link), { recursive: true })
  symlinkSync(home, link)
  return link
}

/** `home` is DSH_HOME. The process's HOME and TMPDIR are made beside it. */
export async function spawnDsh(version, args, { home, cwd = dirname(home), env }) {
  const command = await ensureHost(version)
  const folders = { DSH_HOME: home, HOME: userFolder(home), TMPDIR: join(dirname(home), 'tmp') }
  for (const folder of Object.values(folders)) mkdirSync(folder, { recursive: true })
  return new DshProcess(spawn(command.program, [...command.args, ...args], {
    cwd,
    stdio: ['ignore', 'pipe', 'pipe'],
    env: {
      PATH: [join(root, 'node_modules/.bin'), process.env.PATH].join(delimiter),
      LANG: 'C.UTF-8',
      DSH_TELEMETRY_MODE: 'DISABLED',
      pnpm_config_update_notifier: 'false',
      ...folders,
      DSH_HOME: pathOn(version, home),
      ...command.env,
      ...env,
    },
  }), version === 'windows')
}

/** Runs a command such as `dsh plugin add` to its end, and resolves with what it printed. */
export async function runDsh(version, args, options) {
  const dsh = await spawnDsh(version, args, options)
  const { code } = await dsh.exited
  if (code !== 0) throw new Error(`dsh ${args.join(' ')} exited with ${code}:\n${dsh.output}`)
  return dsh.output
}

class DshProcess {
  /** Both streams, interleaved. */
  output = ''
  #stdout = ''
  #child
  #isUnderWine
  #changes = new Changes()

  constructor(child, isUnderWine) {
    this.#isUnderWine = isUnderWine
    this.#child = child
    this.pid = child.pid
    child.stdout.setEncoding('utf8').on('data', (text) => (this.#stdout += text))
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => {
        this.output += text
        this.#changes.changed()
      })
    }
    this.exited = once(child, 'close').then(([code, signal]) => ({ code, signal, stdout: this.#stdout }))
  }

  printed(pattern) {
    return this.#changes.until(() => this.output.match(pattern), () => `DSH to print ${pattern}:\n${this.output}`)
  }

  async stop(signal) {
    // Wine's launcher answers TERM by killing its program, which on Windows is the only way to stop one.
    this.#child.kill(this.#isUnderWine ? 'SIGTERM' : signal)
    try {
      return await withDeadline(this.exited, () => `DSH to exit on ${signal}:\n${this.output}`)
    } finally {
      this.#child.kill('SIGKILL')
    }
  }
}
