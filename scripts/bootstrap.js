// @ts-check
// The entry of every npm script. It runs on Node 20 with nothing installed, and hands over to scripts/<name>.ts
// under the Node 24 and pnpm of node_modules, which DSH needs.
import { spawn, spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { fileURLToPath } from 'node:url'

const root = fileURLToPath(new URL('..', import.meta.url))
const node = join(root, 'node_modules/node/bin', process.platform === 'win32' ? 'node.exe' : 'node')

/**
 * @param {string} lockFile
 * @returns {Record<string, { version?: string, optional?: boolean }>}
 */
function packagesOf(lockFile) {
  const path = join(root, lockFile)
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {}
}

function toolsAreCurrent() {
  const installed = packagesOf('node_modules/.package-lock.json')
  return existsSync(node) && Object.entries(packagesOf('package-lock.json'))
    .every(([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version)
}

if (!toolsAreCurrent()) {
  console.error('Installing the development tools')
  // At the default level npm warns that pnpm needs a newer Node, which is the one being installed.
  const { status } = spawnSync('npm ci --include=dev --loglevel=error', { cwd: root, stdio: 'inherit', shell: true })
  if (status !== 0) process.exit(status ?? 1)
}

const [name, ...args] = process.argv.slice(2)
const script = spawn(node, [join(root, 'scripts', `${name}.ts`), ...args], {
  cwd: root,
  stdio: 'inherit',
  env: { ...process.env, PATH: [join(root, 'node_modules/.bin'), process.env.PATH].join(delimiter) },
})
// Stay until the script has cleaned up, so that the shell's prompt comes back last.
process.on('SIGINT', () => script.kill('SIGINT'))
process.on('SIGTERM', () => script.kill('SIGTERM'))
script.on('exit', (code) => process.exit(code ?? 1))
