import { spawnSync, type SpawnSyncOptions } from 'node:child_process'
import { accessSync, constants } from 'node:fs'
import { basename, delimiter, join } from 'node:path'
import { root } from './paths.ts'

/** A failure whose message says it all, so it is shown without a stack. */
export class Failure extends Error {}

/** Runs a program to its end on this terminal. `env` adds to the environment. */
export function run(program: string, args: string[], options: SpawnSyncOptions = {}): void {
  const env = { ...process.env, ...options.env }
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: 'inherit', ...options, env })
  if (error) throw new Failure(`Cannot run ${program}. Is it installed and on PATH? (${error.message})`)
  if (status !== 0) throw new Failure(`Failed: ${basename(program)} ${args.join(' ')}`)
}

/** What a program prints, or undefined when it is missing or fails. */
export function outputOf(program: string, args: string[]): string | undefined {
  const { status, stdout } = spawnSync(program, args, { cwd: root, encoding: 'utf8' })
  return status === 0 ? stdout.trim() : undefined
}

export function pipInstall(folder: string, requirements: string[]): void {
  run('python3', ['-m', 'pip', 'install', '--quiet', '--no-deps', '--target', folder, ...requirements], {
    env: { PIP_DISABLE_PIP_VERSION_CHECK: '1', PIP_ROOT_USER_ACTION: 'ignore' },
  })
}

export function findOnPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter)
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(isExecutable)
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return true
  } catch {
    return false
  }
}

/** Runs the body of an npm script with its arguments. */
export async function main(body: (args: string[]) => void | Promise<void>): Promise<void> {
  try {
    await body(process.argv.slice(2))
  } catch (error) {
    console.error(error instanceof Failure ? error.message : error)
    process.exitCode = 1
  }
}
