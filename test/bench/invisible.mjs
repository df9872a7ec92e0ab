// Extra model requests and messages for one safe-wait pause.
//
// A task of two calls is paused once and resumed. Its count of requests, and of messages in its last request, is
// compared with the same task unpaused on the same host. The counts do not vary, so there is one sample.
import { work } from '../support/index.mjs'
import { command, runInsistently, untilPaused, withHost, withOtherPlugin } from './driving.mjs'

const MOMENTS = ['reasoning', 'a call']

export async function* invisible(run) {
  const ours = await withHost(run.version, {}, measure)
  const other = await withOtherPlugin(run, measure)
  for (const moment of MOMENTS) {
    yield {
      label: `Extra requests and messages, paused during ${moment}`,
      ours: ours[moment].join(' and '),
      other: other?.[moment].join(' and '),
      target: '0 and 0',
      met: ours[moment].every((extra) => extra === 0),
    }
  }
}

async function measure(host) {
  const unpaused = await count(host)
  const extras = {}
  for (const moment of MOMENTS) extras[moment] = (await count(host, moment)).map((total, at) => total - unpaused[at])
  return extras
}

async function count(host, moment) {
  const first = work({ hold: true })
  const { session, script, ended } = await runInsistently(host, [first, work()])
  if (moment === 'reasoning') await command(session, '/pause safe wait')
  script.release(0)
  if (moment === 'a call') {
    await host.work.started(first.key)
    await command(session, '/pause safe wait')
  }
  host.work.release(first.key)
  if (moment) {
    await untilPaused(session)
    await command(session, '/resume confirm rerun')
  }
  const { messages } = await ended()
  return [script.requests.length, messages.length]
}
