// Reports which process DSH starts for a command. That proves it where the system hides its mark.
import type { ChildProcess } from 'node:child_process'
import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import type { Disposer } from '../dsh/types.ts'
import type { Link } from '../link.ts'
import { currentCall } from './current-call.ts'

export function followLaunches(link: Link): Disposer {
  const launched = new WeakSet<object>()

  // Node announces a process before it has started it.
  function onChild(message: unknown): void {
    const [command, child] = [currentCall.getStore()?.command, (message as { process: ChildProcess }).process]
    if (!command?.text || launched.has(command)) return
    const { mark, text } = command
    child.once('spawn', () => {
      const { pid, spawnargs } = child
      // Whatever else a call sets off, even much later, also runs as that call.
      if (!pid || !spawnargs.includes(text)) return
      launched.add(command)
      link.guard(() => link.core.launched(mark, pid))
      child.once('exit', () => link.guard(() => link.core.launchEnded(pid)))
    })
  }
  subscribe('child_process', onChild)
  return () => unsubscribe('child_process', onChild)
}
