// Plays one step of a script on an HTTP response. Writing after DSH has hung up is harmless.
import { setTimeout as delay } from 'node:timers/promises'

const DEFAULT_USAGE = { input: 100, output: 10 }

const pause = (ms) => delay(ms, undefined, { ref: false })

export async function respond(response, wire, step) {
  if (step.delayMs) await pause(step.delayMs)
  if (step.stall === 'start') await step.released

  const failure = step.fail ?? (step.status && step)
  if (failure === 'reset') response.destroy(new Error('scripted reset'))
  else if (failure && failure !== 'cut') refuse(response, failure)
  else await stream(response, wire, step)
}

function refuse(response, { status = 500, headers, body = { error: { message: `Scripted error ${status}` } } }) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers })
  response.end(typeof body === 'string' ? body : JSON.stringify(body))
}

async function stream(response, wire, step) {
  const { reasoning, calls = [], finish = calls.length > 0 ? 'calls' : 'stop' } = step
  // DSH takes an empty answer for a failure.
  const text = step.text ?? (calls.length > 0 ? '' : 'done')
  const usage = { ...DEFAULT_USAGE, ...step.usage }
  const { opening, content, closing } = wire.write({ reasoning, text, calls, finish, usage })

  response.writeHead(200, { 'content-type': 'text/event-stream' })
  response.write(opening)
  for (const [index, chunk] of content.entries()) {
    response.write(chunk)
    if (step.fail === 'cut') return void response.end()
    if (index === 0 && step.stall === 'middle') await step.released
    if (step.chunkDelayMs) await pause(step.chunkDelayMs)
  }
  response.end(closing)
}
