// What the model answers to one prompt, and what it was asked.
//
// A request gets the step whose index is the number of assistant messages since the prompt, so a request that is
// sent again gets the same step. Past the last step the answer is "done". A step is an object, or a function
// `(request, attempt) => step` (attempts count from 1; it may be async):
//
//   reasoning, text   streamed a word at a time
//   calls             [{ name, arguments, id? }]; see calls.mjs
//   delayMs           before the first byte
//   chunkDelayMs      between chunks
//   stall             'start' (before any byte) or 'middle' (after the first chunk), until `release(step)`
//   finish            'length'
//   usage             { input, output } in tokens
//   status            an HTTP error, with optional `headers` and `body`
//   fail              'reset' drops the connection, 'cut' ends the stream after its first chunk; also takes `{ status, headers, body }`
import { unique } from '../unique.mjs'
import { Changes } from '../waiting.mjs'
import { normalise } from './transcript.mjs'

export class Script {
  /** `{ step, messages, system, tools, body, headers, receivedAt, closedEarly }`, oldest first. */
  requests = []
  marker = unique('script')
  prompt = `Do the task (${this.marker}).`
  #steps
  #changes = new Changes()
  #releases = new Map()

  constructor(steps) {
    this.#steps = steps
  }

  /** Resolves with the request, once that step has been asked for `times` times. */
  requested(step, times = 1) {
    return this.#until(() => this.#requestsFor(step)[times - 1], `request ${times} of step ${step}`)
  }

  /** Resolves with the request, once DSH has hung up on that step `times` times. */
  closed(step, times = 1) {
    const find = () => this.#requestsFor(step).filter(({ closedEarly }) => closedEarly)[times - 1]
    return this.#until(find, `DSH to hang up on step ${step}`)
  }

  /** Ends that step's stall, for present and future requests. */
  release(step) {
    this.#release(step).resolve()
  }

  /** Each request's messages, less what differs between equal runs and any of the `ignored` strings. */
  transcript(...ignored) {
    return this.requests.map(({ messages }) => normalise(messages, ignored))
  }

  callId(step, index = 0) {
    return `${this.marker}_${step}_${index}`
  }

  /** For the server: records the request and resolves with its step. */
  async answer(request) {
    this.requests.push(request)
    this.#changes.changed()
    const planned = this.#steps[request.step] ?? { text: 'done' }
    const attempt = this.#requestsFor(request.step).length
    const step = typeof planned === 'function' ? await planned(request, attempt) : planned
    return {
      ...step,
      calls: step.calls?.map((call, index) => ({ ...call, id: call.id ?? this.callId(request.step, index) })),
      released: this.#release(request.step).promise,
    }
  }

  /** For the server. */
  markClosedEarly(request) {
    request.closedEarly = true
    this.#changes.changed()
  }

  #requestsFor(step) {
    return this.requests.filter((request) => request.step === step)
  }

  #release(step) {
    if (!this.#releases.has(step)) this.#releases.set(step, Promise.withResolvers())
    return this.#releases.get(step)
  }

  #until(find, what) {
    return this.#changes.until(find, () => {
      const last = JSON.stringify(this.requests.at(-1)?.messages.at(-1))
      return `${what}. Steps requested: [${this.requests.map(({ step }) => step)}]. Last message: ${last}`
    })
  }
}
