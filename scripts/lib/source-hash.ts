// Ties the committed dist/ to what it was built from. Tests, and the libraries that only they use, are no part of that.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { cargoInputs, npmInputs } from './dependencies.ts'
import { hashContents, type NamedContent, sourcesIn } from './files.ts'
import { distDir, root } from './paths.ts'
import { Failure } from './run.ts'
import { shippedSources } from './rust-sources.ts'

export const SOURCE_HASH_FILE = 'sources.sha256'

const SCRIPT_FOLDERS = ['host', 'client', 'generated']
const BUILD_FILES = [
  'build.rs',
  'tsconfig.json',
  'tsconfig.types.json',
  'scripts/dist.ts',
  'scripts/lib/bundles.ts',
  'scripts/lib/cross-build.ts',
  'scripts/lib/cross-tools.ts',
  'scripts/lib/targets.ts',
]

export function sourceHash(checkout = root): string {
  const read = (file: string): NamedContent => [file, readFileSync(join(checkout, file))]
  const scripts = SCRIPT_FOLDERS
    .flatMap((folder) => sourcesIn(join(checkout, folder)).map((file) => `${folder}/${file}`))
    .filter((file) => !file.includes('.test.'))
  const files = [...BUILD_FILES, ...scripts].map(read)
  const { modules, others } = shippedSources(join(checkout, 'src'))
  return hashContents([
    ...files,
    ...modules.map(({ file, text }): NamedContent => [`src/${file}`, text]),
    ...others.map((file) => read(`src/${file}`)),
    ['cargo', JSON.stringify(cargoInputs(checkout))],
    ['npm', JSON.stringify(npmInputs(checkout, files.map(([, content]) => content).join('\n')))],
  ])
}

export function distIsCurrent(): boolean {
  const path = join(distDir, SOURCE_HASH_FILE)
  return existsSync(path) && readFileSync(path, 'utf8').trim() === sourceHash()
}

export function checkDistIsCurrent(): void {
  if (distIsCurrent()) return
  throw new Failure('dist/ was not built from these sources. Run `npm run dist` and commit the result.')
}
