// Runs before every npm script, so that a fresh clone needs no `npm ci`. It must import no package itself.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { root } from './lib/paths.ts'
import { Failure, main, run } from './lib/run.ts'

function packagesOf(lockFile: string): Record<string, { version?: string; optional?: boolean }> {
  const path = join(root, lockFile)
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {}
}

function packagesAreCurrent(): boolean {
  const installed = packagesOf('node_modules/.package-lock.json')
  return Object.entries(packagesOf('package-lock.json'))
    .every(([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version)
}

await main(() => {
  if (packagesAreCurrent()) return
  const { npm_node_execpath: node, npm_execpath: npm } = process.env
  if (!node || !npm) throw new Failure('The development tools are missing. Run `npm ci`.')
  console.error('Installing the development tools')
  run(node, [npm, 'ci', '--include=dev'])
})
