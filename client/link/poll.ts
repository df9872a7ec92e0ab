import type { Lang } from '../../generated/types.ts'
import { type Outcome, post } from './route.ts'

/** The host answers within 2 seconds. Far longer means a dead connection, as after the laptop slept. */
const TIMEOUT_MS = 15_000
const SHORT_POLL_EVERY_MS = 250
const RETRY_MS = 1000
const RETRY_WHILE_OFF_MS = 10_000

export interface Poll {
  lang: Lang
  watch: string[]
  /** Whether a request may wait at the host for a change. Otherwise it is answered at once, and repeated. */
  isLong: boolean
  signal: AbortSignal
  report: (outcome: Outcome) => void
}

/** Polls until `signal` aborts. The first answer, and the first after an outage, is a whole snapshot. */
export async function poll({ lang, watch, isLong, signal, report }: Poll): Promise<void> {
  let version: string | undefined
  while (!signal.aborted) {
    const deadline = AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)])
    const outcome = await post({ lang, action: { op: 'poll', version: isLong ? version : undefined, watch } }, deadline)
    if (signal.aborted) return

    if ('answer' in outcome) {
      const { snapshot } = outcome.answer
      if (snapshot && snapshot.version !== version) report(outcome)
      version = snapshot?.version ?? version
      if (!isLong) await sleep(SHORT_POLL_EVERY_MS)
    } else if (version) {
      // One dropped connection is no outage: ask again at once.
      version = undefined
    } else {
      report(outcome)
      await sleep(outcome.outage.reason ? RETRY_WHILE_OFF_MS : RETRY_MS)
    }
  }
}

function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms))
}
