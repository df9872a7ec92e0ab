// Further Node processes. Where Node needs an emulator or a loader, NODE_COMMAND holds its command line as JSON.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { withDeadline } from '../../support/waiting.mjs'

const [program, ...leading] = JSON.parse(process.env.NODE_COMMAND ?? JSON.stringify([process.execPath]))

/** Resolves once the process has sent a message. It is killed when the test ends. */
export async function startNode(t, args, options) {
  const child = spawn(program, [...leading, ...args], { stdio: ['ignore', 'ignore', 'inherit', 'ipc'], ...options })
  const ended = once(child, 'exit')
  const kill = () => (child.kill('SIGKILL'), ended)
  t.after(kill)
  // Node skips the remaining hooks once one has failed.
  t.signal.addEventListener('abort', kill)
  const endedEarly = ended.then(([code]) => Promise.reject(new Error(`${args.join(' ')} ended with ${code}`)))
  const next = async () =>
    (await withDeadline(Promise.race([once(child, 'message'), endedEarly]), () => `${args.join(' ')} to be ready`))[0]
  const proceed = () => (child.send('go'), next())
  return { pid: child.pid, message: await next(), ended, kill, proceed }
}

/** A second host, which pauses the task `id` and stays. With 'frozen', it first sends a mark, and freezes on `proceed`. */
export function startOtherHost(t, home, id, ...state) {
  return startNode(t, [join(import.meta.dirname, 'other-host.mjs'), home, id, ...state])
}
