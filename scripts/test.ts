// npm test                 everything
// npm test -- <files>      only those; options such as --test-name-pattern=… go to Node's test runner
import { main, run } from './lib/run.ts'
import { setUp } from './lib/setup.ts'
import { stage } from './lib/stage.ts'

const SUITES = ['scripts', 'addon', 'host', 'browser'].map((suite) => `test/${suite}/*.test.mjs`)

await main(async (args) => {
  const options = args.filter((arg) => arg.startsWith('-'))
  const files = args.filter((arg) => !arg.startsWith('-'))

  await setUp()
  await stage()
  if (files.length === 0) run('cargo', ['test'])
  run(process.execPath, [
    '--test',
    '--test-concurrency=2',
    '--test-reporter=spec',
    '--test-timeout=1200000',
    ...options,
    ...(files.length > 0 ? files : SUITES),
  ])
})
