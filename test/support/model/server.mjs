// A scripted model on loopback, for both of DSH's wires. A request belongs to the script whose marker is in its
// latest marked user message, so subagents and follow-up prompts can have scripts of their own.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { now } from '../waiting.mjs'
import * as anthropicMessages from './anthropic-messages.mjs'
import * as chatCompletions from './chat-completions.mjs'
import { respond } from './respond.mjs'
import { Script } from './script.mjs'

const MARKER = /uid[0-9a-f]{10}-script(?!_)/g

/**
 * @param {{ title?: string, unscripted?: (request: any) => object, suggest?: (request: any) => object }} options
 * `unscripted` answers other prompts, and `suggest` other calls for suggestions.
 */
export async function startModel({
  title = 'Scripted task',
  unscripted = () => ({ text: 'done' }),
  suggest = unscripted,
} = {}) {
  const scripts = new Map()

  /** By the marker of the conversation that they are about. */
  const suggestions = new Map()

  function locateSuggestions(messages) {
    const script = suggestions.get(
      messages
        .at(-1)
        .text.match(MARKER)
        ?.findLast((marker) => suggestions.has(marker)),
    )
    return { script, step: script?.requests.length }
  }

  function locate(messages) {
    let step = 0
    for (const { role, text } of messages.toReversed()) {
      if (role === 'assistant') step += 1
      const script = role === 'user' && scripts.get(text.match(MARKER)?.at(-1))
      if (script) return { script, step }
    }
    return {}
  }

  async function serve(incoming, response) {
    const body = await json(incoming)
    const receivedAt = now()
    const wire = incoming.url.endsWith('/messages') ? anthropicMessages : chatCompletions
    const read = wire.read(body)
    const isSuggesting = read.tools.length === 0 && read.system.includes('{"tasks":[')
    const isTitleCall = read.tools.length === 0 && !isSuggesting
    if (isTitleCall) return respond(response, wire, { text: title })

    const { script, step } = (isSuggesting ? locateSuggestions : locate)(read.messages)
    const request = { step, ...read, body, headers: incoming.headers, receivedAt, closedEarly: false }
    if (!script) return respond(response, wire, (isSuggesting ? suggest : unscripted)(request))

    response.on('close', () => {
      if (!response.writableEnded && !response.errored) script.markClosedEarly(request)
    })
    return respond(response, wire, await script.answer(request))
  }

  const server = createServer((incoming, response) => {
    serve(incoming, response).catch((error) => {
      if (!incoming.readableAborted) console.error('The scripted model failed:', error)
      response.destroy(error)
    })
  })
  // Closing an idle connection races with DSH reusing it, which would show up as a retried request.
  server.keepAliveTimeout = 0
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** See script.mjs. */
    script(steps = []) {
      const script = new Script(steps)
      scripts.set(script.marker, script)
      return script
    },
    /** Answers the calls for suggestions about a script's conversation, the first with the first step, and so on. */
    suggestions(about, steps) {
      return suggestions.set(about.marker, new Script(steps)).get(about.marker)
    },
    close() {
      server.close()
      server.closeAllConnections()
    },
  }
}
