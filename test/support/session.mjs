// One DSH session, driven as the browser drives it. It stays usable across restarts of its host.
import { nextInteraction } from './interactions.mjs'
import { withDeadline } from './waiting.mjs'

export class Session {
  #host

  constructor(host, id, cwd) {
    this.#host = host
    this.id = id
    this.cwd = cwd
  }

  /** `mode` is 'queue' or 'steer'. */
  prompt(text, { mode = 'queue' } = {}) {
    return this.#host.rpc(...this.#host.dialect.prompt({ sessionId: this.id, mode, content: [{ type: 'text', text }] }))
  }

  /** Sends a person's message to one of this session's background subagents. */
  promptSubagent(childSessionId, text) {
    const request = { parentSessionId: this.id, childSessionId, mode: 'continuable', content: [{ type: 'text', text }] }
    return this.#host.rpc(...this.#host.dialect.promptSubagent(request))
  }

  /** A new session with this one's completed turns. */
  async fork() {
    const { sessionId } = await this.#host.rpc(...this.#host.dialect.fork({ sessionId: this.id }))
    return new Session(this.#host, sessionId, this.cwd)
  }

  /** Runs a slash command, and resolves with `{ kind, text }`. */
  async command(line) {
    const execution = await this.#host.rpc(...this.#host.dialect.command(this.id, line))
    if (!execution) throw new Error(`DSH knows no such command: ${line}`)
    const { kind, text } = execution.result
    return { kind, text }
  }

  /** DSH's own Stop button. */
  stop() {
    return this.#host.rpc(...this.#host.dialect.stop({ sessionId: this.id }))
  }

  /** Picks `{ provider, model, reasoningEffort? }` as the model menu does, which also makes it DSH's default. */
  selectModel(selection) {
    return this.#host.rpc(...this.#host.dialect.selectModel({ sessionId: this.id, ...selection }))
  }

  /** DSH 0.2 also stops an open turn for this. */
  archive() {
    return this.#host.rpc(...this.#host.dialect.archive({ sessionId: this.id }))
  }

  /** The session's log. Loads the session if it is cold. */
  events() {
    return this.#host.evaluate(async (ctx, id) => {
      const { session } = ctx.agents.get(id) ?? (await ctx.typert.lookups.get('agent').resolve(id))
      return session.snapshotEvents?.() ?? session.events
    }, this.id)
  }

  /** How many turns have started. */
  async turns() {
    return (await this.events()).filter(({ type }) => type === 'turn/start').length
  }

  /** Resolves when no turn is open. A held turn is open. */
  idle() {
    const idle = this.#host.evaluate((ctx, id) => ctx.agents.get(id)?.whenIdle(), this.id)
    return withDeadline(idle, () => `the session to be idle. Host log:\n${this.#host.log()}`)
  }

  state() {
    return this.#host.service('state', this.id)
  }

  /** Resolves with the first `taskControl` state, the present one included, that `predicate` accepts. */
  async until(predicate) {
    const { promise, resolve, reject } = Promise.withResolvers()
    let last
    const stopWatching = this.#host.probe.watchState(this.id, (state) => {
      last = state
      Promise.try(predicate, state).then((matches) => matches && resolve(state), reject)
    })
    const describe = () => `${predicate}\nLast state: ${JSON.stringify(last)}\nHost log:\n${this.#host.log()}`
    return withDeadline(promise, describe).finally(stopWatching)
  }

  /** Waits for a pending approval: `{ toolName, callId, allow(), reject() }`. */
  async approval() {
    const { request, reply } = await nextInteraction(this.#host, this.id, 'approval')
    return { ...request, allow: () => reply('allowed-once'), reject: () => reply('rejected') }
  }

  /** Waits for a pending ask-user call: `{ questions, answer(...labels), write(text) }`, with a label for each question. */
  async question() {
    const { request: { questions }, reply } = await nextInteraction(this.#host, this.id, 'question')
    const answer = (...labels) => reply({ answers: questions.map(({ id }, at) => ({ id, selected: [labels[at]] })) })
    const write = (custom) => reply({ answers: questions.map(({ id }) => ({ id, selected: [], custom })) })
    return { questions, answer, write }
  }
}
