// The wire of DSH 0.2. `read` gives a request's common shape; `write` gives the chunks of an answer.
import { piecesOf, textOf } from './text.mjs'

const FINISH = { stop: 'end_turn', calls: 'tool_use', length: 'max_tokens' }

const event = (type, data) => `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`

function readMessage({ role, content }) {
  if (typeof content === 'string') return [{ role, text: content }]
  if (role === 'assistant') {
    const calls = content
      .filter(({ type }) => type === 'tool_use')
      .map(({ id, name, input }) => ({ id, name, arguments: input }))
    return [{ role, text: textOf(content), ...(calls.length > 0 && { calls }) }]
  }
  return content.map((block) => block.type === 'tool_result'
    ? { role: 'tool', text: textOf(block.content), callId: block.tool_use_id, isError: block.is_error === true }
    : { role, text: textOf([block]) })
}

export function read({ system, messages, tools = [] }) {
  return { system: textOf(system), messages: messages.flatMap(readMessage), tools: tools.map(({ name }) => name) }
}

/** One chunk per delta, with the block's start and stop joined to the first and the last. */
function writeBlock({ start, deltas }, index) {
  return deltas.map((delta, position) => [
    position === 0 ? event('content_block_start', { index, content_block: start }) : '',
    event('content_block_delta', { index, delta }),
    position === deltas.length - 1 ? event('content_block_stop', { index }) : '',
  ].join(''))
}

export function write({ reasoning, text, calls, finish, usage }) {
  const blocks = [
    {
      start: { type: 'thinking', thinking: '' },
      deltas: piecesOf(reasoning).map((piece) => ({ type: 'thinking_delta', thinking: piece })),
    },
    { start: { type: 'text', text: '' }, deltas: piecesOf(text).map((piece) => ({ type: 'text_delta', text: piece })) },
    ...calls.map(({ id, name, arguments: args }) => ({
      start: { type: 'tool_use', id, name, input: {} },
      deltas: [{ type: 'input_json_delta', partial_json: JSON.stringify(args) }],
    })),
  ]
  return {
    opening: event('message_start', { message: { role: 'assistant', usage: { input_tokens: usage.input } } }),
    content: blocks.filter(({ deltas }) => deltas.length > 0).flatMap(writeBlock),
    closing: event('message_delta', { delta: { stop_reason: FINISH[finish] }, usage: { output_tokens: usage.output } })
      + event('message_stop'),
  }
}
