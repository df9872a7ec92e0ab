// npm run bench -- [row ...] [--against <folder of another plugin>]
//
// Prints a Markdown table for each host in DSH_HOSTS. Each row's file states its method. A missed target fails
// nothing. A row that throws prints its error, the rest go on, and the exit code is 1.
import { availableParallelism, cpus, loadavg } from 'node:os'
import { inspect, parseArgs } from 'node:util'
import { hostVersions } from '../support/index.mjs'
import { board } from './board.mjs'
import { boardPage } from './board-page.mjs'
import { boot } from './boot.mjs'
import { withHost } from './driving.mjs'
import { followUpsRow } from './follow-ups.mjs'
import { freeze } from './freeze.mjs'
import { gate } from './gate.mjs'
import { interfaces } from './interfaces.mjs'
import { invisible } from './invisible.mjs'
import { longSession } from './long-session.mjs'
import { neverPaused, neverPausedSlowModel } from './never-paused.mjs'
import { pauseAll } from './pause-all.mjs'
import { resume } from './resume.mjs'
import { shown } from './shown.mjs'
import { sizes } from './sizes.mjs'
import { soak } from './soak.mjs'

/**
 * A row takes `{ version, against }` and yields lines: `{ label, none?, ours, other?, target?, met? }`.
 * `met` is true, false, or null where the noise is too large to tell.
 */
const HOST_ROWS = {
  invisible,
  resume,
  browser: shown,
  'never-paused': neverPaused,
  'never-paused-100ms': neverPausedSlowModel,
  'pause-all': pauseAll,
  'long-session': longSession,
  'board-page': boardPage,
  boot,
  interfaces,
  freeze,
  'follow-ups': followUpsRow,
  board,
  soak,
}
const HOSTLESS_ROWS = { gate, sizes }

/** Too long for a default run. */
const ONLY_BY_NAME = ['soak']

const VERDICTS = new Map([
  [true, 'yes'],
  [false, '**no**'],
  [null, 'within the noise'],
])

const { values: options, positionals: selected } = readArguments()

console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}.`)
console.log('A figure is a median (first to third quartile, samples). ± is a 95% confidence interval.')
for (const version of hostVersions) await printTable(`DSH ${version}`, HOST_ROWS, version)
await printTable('With no host', HOSTLESS_ROWS)

function readArguments() {
  const names = Object.keys({ ...HOST_ROWS, ...HOSTLESS_ROWS })
  try {
    const parsed = parseArgs({ options: { against: { type: 'string' } }, allowPositionals: true })
    const unknown = parsed.positionals.find((name) => !names.includes(name))
    if (unknown !== undefined) throw new Error(`There is no row "${unknown}".`)
    return parsed
  } catch (error) {
    console.error(`${error.message}\nUsage: npm run bench -- [row ...] [--against <folder>]\nRows: ${names.join(', ')}`)
    return process.exit(2)
  }
}

async function printTable(title, allRows, version) {
  const rows = Object.entries(allRows).filter(([name]) =>
    selected.length === 0 ? !ONLY_BY_NAME.includes(name) : selected.includes(name),
  )
  if (rows.length === 0) return
  const began = performance.now()
  console.log(`\n## ${title}\n`)
  const against = version && options.against && (await ifItRuns(version, options.against))

  function print({ label, none, ours, other, target, verdict }) {
    const cells = [label, none, ours, ...(against ? [other] : []), target, verdict]
    console.log(`| ${cells.map((cell) => cell ?? '').join(' | ')} |`)
  }
  const head = { label: 'Row', none: 'No plugin', ours: 'This plugin', other: 'Other plugin', target: 'Target' }
  print({ ...head, verdict: 'Met' })
  console.log(`|${'---|'.repeat(against ? 6 : 5)}`)

  const errors = []
  for (const [name, row] of rows) {
    try {
      for await (const line of row({ version, against })) print({ ...line, verdict: VERDICTS.get(line.met) })
    } catch (error) {
      print({ label: name, ours: 'failed: see below' })
      errors.push(`${name}: ${inspect(error)}`)
      process.exitCode = 1
    }
  }
  const seconds = Math.round((performance.now() - began) / 1000)
  console.log(`\nTook ${seconds} s. Load average: ${loadavg()[0].toFixed(1)}.`)
  for (const error of errors) console.log(`\n\`\`\`\n${error}\n\`\`\``)
}

async function ifItRuns(version, plugin) {
  try {
    await withHost(version, { plugin }, (host) => host.service('state', 'no-such-session'))
    return plugin
  } catch (error) {
    console.log(`The other plugin is left out, since it does not run on this host: ${error.message.split('\n')[0]}\n`)
    return undefined
  }
}
