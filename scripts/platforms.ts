// npm run platforms [-- names of platforms]
// On Debian x64, inspects each addon in dist/ (or in ADDON_DIR), and runs test/addon with those that can run here.
import { existsSync, globSync } from 'node:fs'
import { join, relative, resolve } from 'node:path'
import { distDir, root } from './lib/paths.ts'
import { Failure, findOnPath, main, run } from './lib/run.ts'
import { installSystemPackages } from './lib/setup.ts'
import { targets } from './lib/targets.ts'
import { inspect } from './platforms/inspect.ts'
import { ARM_ROOT, nodes } from './platforms/nodes.ts'

const folder = resolve(process.env.ADDON_DIR ?? join(distDir, 'addon'))

function missingPackages(): string[] {
  return Object.entries({
    llvm: findOnPath('llvm-objdump'),
    'qemu-user': findOnPath('qemu-aarch64'),
    'libstdc++6-arm64-cross': existsSync(join(ARM_ROOT, 'lib/libstdc++.so.6')),
    debootstrap: findOnPath('debootstrap'),
    bubblewrap: findOnPath('bwrap'),
  }).flatMap(([name, found]) => (found ? [] : name))
}

/** Returns what was done. */
async function check(platform: string): Promise<string> {
  const facts = inspect(platform, join(folder, `${platform}.node`))
  const node = await nodes[platform]?.()
  if (!node) return `${facts}; not run`
  // A relative path means the same under Wine.
  const env = { ...node.env, ADDON_DIR: relative(root, folder) }
  const [program, ...args] = node.launcher ?? node.command
  for (const file of globSync('test/addon/*.test.mjs', { cwd: root }).toSorted()) {
    run(program!, [...args, '--test-reporter=spec', file], {
      env: { ...env, NODE_COMMAND: JSON.stringify(node.command) },
    })
  }
  return `${facts}; passed ${node.how}`
}

await main(async (names) => {
  const known = targets.map(({ platform }) => platform)
  const unknown = names.find((name) => !known.includes(name))
  if (unknown) throw new Failure(`Unknown platform "${unknown}". Use ${known.join(', ')}.`)
  installSystemPackages(missingPackages())

  const lines: string[] = []
  for (const platform of names.length > 0 ? names : known) {
    console.log(`\n${platform}`)
    const outcome = await check(platform).catch((error: unknown) => {
      if (!(error instanceof Failure)) throw error
      process.exitCode = 1
      return `FAILED. ${error.message}`
    })
    lines.push(`${platform}: ${outcome}`)
  }
  console.log(`\n${lines.join('\n')}`)
})
