// npm run build [-- addon | host | client]
import { main } from './lib/run.ts'
import { stage } from './lib/stage.ts'

await main(stage)
