// The program behind `startOtherHost`.
import { StandIn } from './stand-in.mjs'

const [home, id, mark] = process.argv.slice(2)
const host = new StandIn(home)
// It lives as long as the test's process does.
process.on('disconnect', () => process.exit())

if (mark) {
  host.startCommand(id, mark)
  await host.succeed(id, 'pause freeze')
  await host.service.whenPaused(id)
} else {
  await host.pauseBeforeCall(id)
}
process.send('paused')
