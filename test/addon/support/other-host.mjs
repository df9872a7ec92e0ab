// The program behind `startOtherHost`.
import { once } from 'node:events'
import { StandIn } from './stand-in.mjs'

const [home, id, state] = process.argv.slice(2)
const host = new StandIn(home)
// It lives as long as the test's process does.
process.on('disconnect', () => process.exit())

if (state === 'frozen') {
  // The test starts the command, so that it can also end it.
  process.send(host.startCommand(id))
  await once(process, 'message')
  await host.succeed(id, 'pause freeze')
  await host.service.whenPaused(id)
} else {
  await host.pauseBeforeCall(id)
}
process.send('paused')
