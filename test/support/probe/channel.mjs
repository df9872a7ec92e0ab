// JSON messages over a socket, one a line. Both ends of the probe use it.
import { createInterface } from 'node:readline'

/** Returns the function that sends. */
export function openChannel(socket, receive) {
  // A killed peer resets the socket; 'close' follows, and both ends act on that.
  socket.on('error', () => {})
  createInterface({ input: socket }).on('line', (line) => receive(JSON.parse(line))).on('error', () => {})
  return (message) => socket.write(`${JSON.stringify(message)}\n`)
}
