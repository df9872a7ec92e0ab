// `host.work`: watches and releases calls of the test tools (probe/work-tools.mjs), by key, across restarts.
import { record, timesOf } from './probe/journal.mjs'
import { Changes } from './waiting.mjs'

export class Work {
  #journalPath
  #changes = new Changes()
  #probe

  constructor(journalPath) {
    this.#journalPath = journalPath
  }

  /** For the host, at each boot. */
  follow(probe) {
    this.#probe = probe.on('work', () => this.#changes.changed())
  }

  /** Lets held calls with this key finish, and later ones pass. */
  release(key) {
    record(this.#journalPath, key, 'released')
    this.#probe.send({ type: 'release', key })
  }

  /** Each resolves with the time (as `now()`) when it happened for the `times`th time. */
  started = (key, times) => this.#happened(key, 'started', times)
  finished = (key, times) => this.#happened(key, 'finished', times)
  aborted = (key, times) => this.#happened(key, 'aborted', times)

  /** The counts so far. */
  runs(key) {
    const count = (event) => timesOf(this.#journalPath, key, event).length
    return { started: count('started'), finished: count('finished'), aborted: count('aborted') }
  }

  #happened(key, event, times = 1) {
    return this.#changes.until(
      () => timesOf(this.#journalPath, key, event)[times - 1],
      () => `"${key}" to have ${event} ${times} time(s). So far: ${JSON.stringify(this.runs(key))}`,
    )
  }
}
