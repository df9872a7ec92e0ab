// `/pause freeze` during a 60 s bash command, until it is answered and all the command's processes are stopped.
//
// The command writes down its process ids. The clock stops when /proc has shown each in state T, so it includes
// reading those files once, and the row needs Linux. One command is frozen and resumed for all the samples.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { bash, isPaused, startHost } from '../support/index.mjs'
import { command, poll } from './driving.mjs'
import { atMost, timed } from './figures.mjs'

const SAMPLES = 11

const COMMANDS = new Map([
  [1, 'echo $$ > pids; : > ready; exec sleep 60'],
  [500, 'echo $$ > pids; for _ in {1..499}; do sleep 60 & echo $! >> pids; done; : > ready; wait'],
])

export async function* freeze({ version }) {
  const host = await startHost(version)
  try {
    for (const [count, line] of COMMANDS) {
      const label = `Freeze a 60 s command of ${count} ${count === 1 ? 'process' : 'processes'}`
      yield { label, ...atMost(await measure(host, line, count), 100) }
    }
  } finally {
    await host.close()
  }
}

const isStopped = (pid) => readFileSync(`/proc/${pid}/stat`, 'latin1').includes(') T ')

async function measure(host, line, count) {
  const { session } = await host.run([{ calls: [bash(line)] }])
  try {
    await poll(() => existsSync(join(session.cwd, 'ready')), 'the command to start its processes')
    const pids = readFileSync(join(session.cwd, 'pids'), 'utf8').trim().split('\n')
    if (pids.length !== count) throw new Error(`The command has ${pids.length} processes`)

    const samples = []
    while (samples.length < SAMPLES) {
      samples.push(await timed(async () => {
        await command(session, '/pause freeze')
        await poll(() => pids.every(isStopped), 'every process to stop', 1)
      }))
      await session.until(isPaused)
      await command(session, '/resume')
      await poll(() => !pids.some(isStopped), 'every process to go on')
    }
    return samples
  } finally {
    await session.command('/cancel')
    await session.idle()
  }
}
