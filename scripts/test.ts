// npm test                 everything
// npm test -- windows      the real DSH for Windows under Wine, with the plugin of dist/
// npm test -- firefox      the browser tests, in Firefox
// npm test -- <files>      only those; options such as --test-name-pattern=… go to Node's test runner
import { root } from './lib/paths.ts'
import { findOnPath, main, run } from './lib/run.ts'
import { findFirefox, installSystemPackages, setUp } from './lib/setup.ts'
import { stage } from './lib/stage.ts'

const SUITES = ['scripts', 'addon', 'host', 'browser'].map((suite) => `test/${suite}/*.test.mjs`)

/** These are run before a release. */
const NAMED: Record<string, { files: string; env: NodeJS.ProcessEnv; missing(): string[] }> = {
  windows: {
    files: 'test/windows/*.test.mjs',
    env: { WINDOWS_PACKAGE: process.env.WINDOWS_PACKAGE ?? root },
    missing: () => (findOnPath('debootstrap') ? [] : ['debootstrap']),
  },
  firefox: {
    files: 'test/browser/*.test.mjs',
    env: { TEST_BROWSER: 'firefox' },
    missing: () => (findFirefox() ? [] : ['firefox-esr']),
  },
}

await main(async (args) => {
  const options = args.filter((arg) => arg.startsWith('-'))
  const named = args.flatMap((arg) => NAMED[arg] ?? [])
  const files = args.filter((arg) => !arg.startsWith('-')).map((arg) => NAMED[arg]?.files ?? arg)

  await setUp()
  installSystemPackages(named.flatMap(({ missing }) => missing()))
  await stage()
  if (files.length === 0) run('cargo', ['test'])
  run(process.execPath, [
    '--test',
    '--test-concurrency=2',
    '--test-reporter=spec',
    '--test-timeout=1200000',
    ...options,
    ...(files.length > 0 ? files : SUITES),
  ], { env: Object.assign({}, ...named.map(({ env }) => env)) })
})
