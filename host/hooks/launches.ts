// Reports which process DSH starts for a command. That proves it where the system hides its mark.
import type { ChildProcess } from 'node:child_process'
import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import type { Disposer } from '../dsh/types.ts'
import type { Link } from '../link.ts'
import { currentCall } from './current-call.ts'

const expected = new WeakMap<object, { mark: string; command: string }>()

export function expectLaunch(mark: string, command: string | undefined): void {
  const call = currentCall.getStore()
  if (call && typeof command === 'string') expected.set(call, { mark, command })
}

export function followLaunches(link: Link): Disposer {
  // Node announces a process before it has started it.
  function onChild(message: unknown): void {
    const [call, child] = [currentCall.getStore(), (message as { process: ChildProcess }).process]
    const launch = call && expected.get(call)
    if (!launch) return
    child.once('spawn', () => {
      const { pid, spawnargs } = child
      // Whatever else a call sets off, even much later, also runs as that call.
      if (!pid || !spawnargs.includes(launch.command) || !expected.delete(call)) return
      link.guard(() => link.core.launched(launch.mark, pid))
      child.once('exit', () => link.guard(() => link.core.launchEnded(pid)))
    })
  }
  subscribe('child_process', onChild)
  return () => unsubscribe('child_process', onChild)
}
