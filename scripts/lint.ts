// npm run lint [-- names of checks]
import { join } from 'node:path'
import { hashFiles, withDraftFolder } from './lib/files.ts'
import { root } from './lib/paths.ts'
import { Failure, main, run } from './lib/run.ts'

const checks: Record<string, () => void | Promise<void>> = {
  rustfmt: () => run('cargo', ['fmt', '--all', '--check']),
  clippy: () => run('cargo', ['clippy', '--all-targets', '--', '-D', 'warnings']),
  generated: () => withDraftFolder(checkGeneratedTypes),
  oxlint: () => run('oxlint', ['--deny-warnings']),
  tsc: () => run('tsc', []),
}

/** ts-rs writes each type from a test named `export_bindings_…`, into the folder that this variable names. */
function checkGeneratedTypes(draft: string): void {
  run('cargo', ['test', '--quiet', '--lib', 'export_bindings'], { env: { TS_RS_EXPORT_DIR: draft } })
  if (hashFiles(draft) !== hashFiles(join(root, 'generated'))) {
    throw new Failure('generated/ differs from the Rust types. Delete it, run `cargo test` and commit the result.')
  }
}

await main(async (names) => {
  const unknown = names.find((name) => !(name in checks))
  if (unknown) throw new Failure(`Unknown check "${unknown}". Use ${Object.keys(checks).join(', ')}.`)

  const failed: string[] = []
  for (const [name, check] of Object.entries(checks)) {
    if (names.length > 0 && !names.includes(name)) continue
    try {
      await check()
    } catch (error) {
      if (!(error instanceof Failure)) throw error
      console.error(error.message)
      failed.push(name)
    }
  }
  if (failed.length > 0) throw new Failure(`Failed checks: ${failed.join(', ')}`)
})
