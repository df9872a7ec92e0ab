// Ties the committed dist/ to the sources it was built from.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { filesIn, hashFiles } from './files.ts'
import { distDir, root } from './paths.ts'
import { Failure } from './run.ts'

export const SOURCE_HASH_FILE = 'sources.sha256'

const SOURCE_FOLDERS = ['src', 'host', 'client', 'generated']
const SOURCE_FILES = [
  'Cargo.toml',
  'Cargo.lock',
  'build.rs',
  'package-lock.json',
  'tsconfig.json',
  'tsconfig.types.json',
  'scripts/lib/bundles.ts',
  'scripts/lib/cross-build.ts',
  'scripts/lib/cross-tools.ts',
  'scripts/lib/targets.ts',
]

export function sourceHash(): string {
  // Hidden files are an editor's or a file manager's.
  const sourcesIn = (folder: string) => filesIn(join(root, folder))
    .map((file) => `${folder}/${file}`)
    .filter((file) => !file.includes('/.'))
  const files = SOURCE_FILES.filter((file) => existsSync(join(root, file)))
  return hashFiles(root, [...files, ...SOURCE_FOLDERS.flatMap(sourcesIn)])
}

export function checkDistIsCurrent(): void {
  const path = join(distDir, SOURCE_HASH_FILE)
  if (existsSync(path) && readFileSync(path, 'utf8').trim() === sourceHash()) return
  throw new Failure('dist/ was not built from these sources. Run `npm run dist` and commit the result.')
}
