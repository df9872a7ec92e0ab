// What only the checks before a release need, fetched into .cache on first use.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { ensureFolder } from './files.ts'
import { cacheDir } from './paths.ts'
import { outputOf, run } from './run.ts'

export async function cachedForPlatforms(name: string, fill: (draft: string) => void | Promise<void>): Promise<string> {
  const folder = join(cacheDir, 'platforms', name.replace(/[@=/]+/g, '-'))
  await ensureFolder(folder, fill)
  return folder
}

/** Returns the package's folder. */
export async function unpackedFromNpm(spec: string): Promise<string> {
  const folder = await cachedForPlatforms(spec, (cwd) => {
    run('npm', ['pack', '--silent', spec], { cwd })
    run('tar', ['-xf', readdirSync(cwd)[0]!], { cwd })
  })
  return join(folder, 'package')
}

export function debianMirror(): string {
  return outputOf('apt-get', ['indextargets', '--format', '$(REPO_URI)', 'Label: Debian'])?.split('\n')[0] ?? ''
}
