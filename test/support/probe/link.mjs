// The harness's end of the probe (plugin.mjs), for one run of a host process.
import { EventEmitter, once } from 'node:events'
import { createServer } from 'node:net'
import { openChannel } from './channel.mjs'

/** Emits the probe's messages by their type. */
export class ProbeLink extends EventEmitter {
  #server = createServer()
  #send = () => {}
  #calls = new Map()
  #nextId = 0
  #isOpen = false

  /** `address` resolves with where the probe connects, and `connected` when the probe has loaded. */
  constructor(address) {
    super()
    this.setMaxListeners(0)
    this.on('result', ({ id, value, error }) => {
      const call = this.#calls.get(id)
      this.#calls.delete(id)
      if (error === undefined) call?.resolve(value)
      else call?.reject(new Error(`In the host: ${error}`))
    })
    this.address = once(this.#server.listen(address), 'listening').then(() => ({ ...address, port: this.#server.address().port }))
    this.connected = once(this.#server, 'connection').then(([socket]) => {
      this.#send = openChannel(socket, (message) => this.emit(message.type, message))
      this.#isOpen = true
    })
  }

  send(message) {
    if (this.#isOpen) this.#send(message)
  }

  async evaluate(fn, args) {
    if (!this.#isOpen) throw new Error('The host is not running')
    const id = this.#nextId++
    const call = Promise.withResolvers()
    this.#calls.set(id, call)
    // Boxed, since JSON would turn a bare undefined into null.
    this.send({ type: 'evaluate', id, source: String(fn), args: args.map((arg) => ({ arg })) })
    return call.promise
  }

  /** Calls `listener` with the session's state, now and on every change. Returns the function that stops it. */
  watchState(sessionId, listener) {
    const id = this.#nextId++
    const onState = (message) => message.id === id && listener(message.state)
    this.on('state', onState).send({ type: 'watch', id, sessionId })
    return () => this.off('state', onState).send({ type: 'unwatch', id })
  }

  close() {
    this.#isOpen = false
    this.#server.close()
    for (const call of this.#calls.values()) call.reject(new Error('The host exited before it answered'))
    this.#calls.clear()
  }
}
