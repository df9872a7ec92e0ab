// npm run dist               rebuilds the committed dist/, which is what users install
// npm run dist -- --check    fails when dist/ is older than the sources, or too large
import { cpSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { bundleClient, bundleHost, declareTypes } from './lib/bundles.ts'
import { crossBuild } from './lib/cross-build.ts'
import { replaceFile, withDraftFolder } from './lib/files.ts'
import { distDir } from './lib/paths.ts'
import { Failure, main } from './lib/run.ts'
import { checkSizes } from './lib/sizes.ts'
import { checkDistIsCurrent, SOURCE_HASH_FILE, sourceHash } from './lib/source-hash.ts'
import { targets } from './lib/targets.ts'

async function rebuild(draft: string): Promise<void> {
  // Taken first, so that an edit made during the build leaves dist/ stale.
  replaceFile(join(draft, SOURCE_HASH_FILE), `${sourceHash()}\n`)
  await bundleHost(draft)
  await bundleClient(draft)
  await declareTypes(draft)
  await crossBuild(targets, join(draft, 'addon'))

  rmSync(distDir, { recursive: true, force: true })
  cpSync(draft, distDir, { recursive: true })
}

await main(async ([option]) => {
  if (option === undefined) await withDraftFolder(rebuild)
  else if (option === '--check') checkDistIsCurrent()
  else throw new Failure(`Unknown option "${option}". The only one is --check.`)
  checkSizes(distDir)
})
