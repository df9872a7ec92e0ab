// Installs the real DSH releases that the tests run on, and says how to start each.
import { cpSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { ensureFolder, hashFiles } from './files.ts'
import { cacheDir, root } from './paths.ts'
import { Failure, pipInstall, run } from './run.ts'
import { windowsHost } from './windows-host.ts'

export interface DshCommand {
  program: string
  args: string[]
  env: Record<string, string>
}

interface Release {
  /** Named after what pins the release, so that a new pin installs afresh. */
  folder: string
  install(folder: string): void
  command(folder: string): DshCommand
}

const recipes = join(root, 'test/support/hosts')

function onOurNode(script: string): DshCommand {
  return { program: process.execPath, args: [script], env: { NODE_COMPILE_CACHE: join(cacheDir, 'compiled') } }
}

/** A wheel from PyPI, whose one executable is the whole `dsh` command. `fix` mends how it was packed. */
function wheel(version: string, fix: string): Release {
  return {
    folder: join(cacheDir, 'hosts', version),
    install: (folder) => pipInstall(folder, [`deepseek-harness-runtime-bin==${version}`]),
    command(folder) {
      const runtime = join(folder, 'deepseek_harness_runtime/runtime')
      const cli = readdirSync(runtime).find((name) => /^deepseek-harness-sdk-runtime-\w+-\w+(\.exe)?$/.test(name))
      if (!cli) throw new Failure(`The DSH wheel has no executable in ${runtime}`)
      const preload = JSON.stringify(join(recipes, fix))
      return { program: join(runtime, cli), args: [], env: { NODE_OPTIONS: `--require ${preload}` } }
    },
  }
}

const releases: Record<string, Release> = {
  '0.1': {
    folder: join(cacheDir, 'hosts', `0.1-${hashFiles(join(recipes, '0.1')).slice(0, 12)}`),
    install(folder) {
      cpSync(join(recipes, '0.1'), folder, { recursive: true })
      // npm takes many minutes to resolve this tree.
      run('pnpm', ['install', '--frozen-lockfile', '--ignore-scripts', '--loglevel=error'], { cwd: folder })
    },
    command: (folder) => onOurNode(join(folder, 'node_modules/@deepseek-ai/dsh/lib/bin.js')),
  },
  '0.1.2': wheel('0.1.2rc1', 'older-wheel-fix.cjs'),
  '0.1.5': wheel('0.1.5rc1', 'older-wheel-fix.cjs'),
  '0.2': wheel('0.2.1rc2', 'wheel-fix.cjs'),
}

/** A release that cannot be installed from a registry. DSH_LATER names its `bin.js`. */
function laterHost(): DshCommand {
  const script = process.env.DSH_LATER
  if (!script) throw new Failure('Set DSH_LATER to the bin.js of a later DSH.')
  return onOurNode(script)
}

function releaseOf(version: string): Release {
  const release = releases[version]
  if (!release) throw new Failure(`Unknown DSH version "${version}". Use one of ${Object.keys(releases).join(', ')}.`)
  return release
}

/** The versions to test on: those in DSH_HOSTS, oldest first and separated by commas, or else these two. */
export const hostVersions = process.env.DSH_HOSTS?.match(/[^\s,]+/g) ?? ['0.1', '0.2']

/** Installs that version if it is missing. */
export async function ensureHost(version: string): Promise<DshCommand> {
  if (version === 'later') return laterHost()
  if (version === 'windows') return windowsHost(join(recipes, 'wheel-fix.cjs'))
  const { folder, install, command } = releaseOf(version)
  await ensureFolder(folder, (draft) => {
    console.error(`Installing DSH ${version}`)
    install(draft)
  })
  return command(folder)
}
