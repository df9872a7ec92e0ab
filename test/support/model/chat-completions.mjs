// The wire of DSH 0.1. `read` gives a request's common shape; `write` gives the chunks of an answer.
import { piecesOf, textOf } from './text.mjs'

const FINISH = { stop: 'stop', calls: 'tool_calls', length: 'length' }

const event = (data) => `data: ${JSON.stringify(data)}\n\n`
const delta = (fields) => event({ choices: [{ index: 0, delta: fields }] })

function readMessage({ role, content, tool_calls: calls, tool_call_id: callId }) {
  const text = textOf(content)
  // This wire has no error flag; DSH words every failed call this way.
  if (role === 'tool') return [{ role, text, callId, isError: text.startsWith('Error: ') }]
  if (!calls?.length) return [{ role, text }]
  const readCall = ({ id, function: call }) => ({ id, name: call.name, arguments: JSON.parse(call.arguments) })
  return [{ role, text, calls: calls.map(readCall) }]
}

export function read({ messages, tools = [] }) {
  return {
    system: messages.filter(({ role }) => role === 'system').map(({ content }) => textOf(content)).join('\n'),
    messages: messages.filter(({ role }) => role !== 'system').flatMap(readMessage),
    tools: tools.map((tool) => tool.function.name),
  }
}

export function write({ reasoning, text, calls, finish, usage }) {
  const writeCall = ({ id, name, arguments: args }, index) =>
    delta({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: JSON.stringify(args) } }] })
  return {
    opening: '',
    content: [
      ...piecesOf(reasoning).map((piece) => delta({ reasoning_content: piece })),
      ...piecesOf(text).map((piece) => delta({ content: piece })),
      ...calls.map(writeCall),
    ],
    closing: event({
      choices: [{ index: 0, delta: {}, finish_reason: FINISH[finish] }],
      usage: { prompt_tokens: usage.input, completion_tokens: usage.output },
    }) + 'data: [DONE]\n\n',
  }
}
