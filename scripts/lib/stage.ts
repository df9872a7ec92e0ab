// Builds the installable package for this machine into build/package.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { platform as localPlatform } from '../../host/addon.ts'
import { bundleClient, bundleHost, declareTypes } from './bundles.ts'
import { replaceFile } from './files.ts'
import { cargoTargetDir, root, stagedPackage } from './paths.ts'
import { Failure, run } from './run.ts'
import { libraryName } from './targets.ts'

const builders: Record<string, (dist: string) => void | Promise<void>> = {
  addon(dist) {
    run('cargo', ['build', '--release', '--lib'])
    const platform = localPlatform()
    const library = readFileSync(join(cargoTargetDir, 'release', libraryName(platform)))
    replaceFile(join(dist, 'addon', `${platform}.node`), library)
  },
  async host(dist) {
    await bundleHost(dist)
    await declareTypes(dist)
  },
  client: bundleClient,
}

/** Builds the named parts, or all when none is named. */
export async function stage(parts: string[] = []): Promise<void> {
  const known = Object.keys(builders)
  const unknown = parts.find((part) => !known.includes(part))
  if (unknown) throw new Failure(`Unknown part "${unknown}". Use ${known.join(', ')}.`)

  for (const file of ['package.json', 'cordis.patch.yml', 'icon.svg', 'locale/en.json', 'locale/zh.json']) {
    replaceFile(join(stagedPackage, file), readFileSync(join(root, file)))
  }
  for (const [part, build] of Object.entries(builders)) {
    if (parts.length === 0 || parts.includes(part)) await build(join(stagedPackage, 'dist'))
  }
}
