// What the test tools did, in a file so that it outlives the host.
import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { now } from '../waiting.mjs'

/** `event` is 'started', 'finished', 'aborted' or 'released'. */
export function record(path, key, event) {
  appendFileSync(path, `${JSON.stringify({ key, event, at: now() })}\n`)
}

export function timesOf(path, key, event) {
  if (!existsSync(path)) return []
  const wholeLines = readFileSync(path, 'utf8').split('\n').slice(0, -1)
  return wholeLines
    .map((line) => JSON.parse(line))
    .filter((entry) => entry.key === key && entry.event === event)
    .map(({ at }) => at)
}
