// Failing requests and real processes, for the pages to show.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { bash, unique } from '../support/index.mjs'
import { created, pipeIn, processesIn } from '../support/processes.mjs'

/** Makes DSH give up on a request at once. */
export const NO_RETRIES = { id: 'llm-deepseek', config: { retryPolicy: { mode: 'normal', maxRetries: 0 } } }

/** No retry comes by itself while a test runs. */
export const BUSY_FOR_LONG = { status: 429, headers: { 'retry-after': '1800' } }

export const failsAtFirst = (failure, step = { text: 'Done' }) => (_, attempt) => (attempt === 1 ? failure : step)

/** A command in the session's folder that prints a line, and ends when it is released. */
export function gatedCommand({ cwd }, extra) {
  const name = unique('gate')
  const pid = () => Number(readFileSync(join(cwd, `${name}.pid`), 'utf8'))
  return {
    name,
    call: bash(`echo began ${name}; echo $$ > ${name}.pid; : > ${name}.up; read < ${name}; echo ended`, {
      timeoutMs: 600_000,
      ...extra,
    }),
    started: () => created(cwd, `${name}.up`),
    release: pipeIn(cwd, name),
    state() {
      const letter = processesIn(cwd).find((process) => process.pid === pid())?.state
      if (!letter) return 'ended'
      return letter === 'T' ? 'frozen' : 'running'
    },
  }
}
