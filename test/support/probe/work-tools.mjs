// Tools whose timing a test controls: `work` runs alone, `work_parallel` beside others, and `work_timed` has a
// timeout of 1.5 s. With `hold`, a call lasts until its key is released or, unless `stubborn`, until it is aborted.
import { EventEmitter, once } from 'node:events'
import { record, timesOf } from './journal.mjs'

const VARIANTS = {
  work: {},
  work_parallel: { isConcurrencySafe: () => true },
  work_timed: { timeoutMs: 1500 },
}

const parameters = {
  type: 'object',
  properties: {
    key: { type: 'string' },
    description: { type: 'string' },
    hold: { type: 'boolean' },
    stubborn: { type: 'boolean' },
  },
  required: ['key'],
}

const output = { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] }

export function registerWorkTools(ctx, journalPath, notify) {
  const releases = new EventEmitter().setMaxListeners(0)

  function report(key, event) {
    record(journalPath, key, event)
    notify()
  }

  async function execute({ key, hold, stubborn }, { signal }) {
    report(key, 'started')
    if (hold && timesOf(journalPath, key, 'released').length === 0) {
      await once(releases, `release ${key}`, stubborn ? {} : { signal }).catch((error) => {
        report(key, 'aborted')
        throw error
      })
    }
    report(key, 'finished')
    return 'did the work'
  }

  for (const [name, variant] of Object.entries(VARIANTS)) {
    ctx.tools.register({ name, description: 'Does work for a test.', parameters, output, execute, ...variant })
  }
  return { release: (key) => releases.emit(`release ${key}`) }
}
