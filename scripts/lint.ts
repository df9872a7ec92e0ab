// npm run lint [-- names of checks]
import { checkCycles } from './lib/cycles.ts'
import { Failure, main, run } from './lib/run.ts'

const checks: Record<string, () => void | Promise<void>> = {
  rustfmt: () => run('cargo', ['fmt', '--all', '--check']),
  clippy: () => run('cargo', ['clippy', '--all-targets', '--', '-D', 'warnings']),
  oxlint: () => run('oxlint', ['--deny-warnings']),
  tsc: () => run('tsc', []),
  cycles: checkCycles,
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
