// npm run bench [-- arguments of test/bench/index.mjs]
import { main, run } from './lib/run.ts'
import { setUp } from './lib/setup.ts'
import { stage } from './lib/stage.ts'

await main(async (args) => {
  await setUp()
  await stage()
  run(process.execPath, ['test/bench/index.mjs', ...args])
})
