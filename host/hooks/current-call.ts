// The model's call that the current code runs for. It names the owner of a subagent, a question or a process.
import { AsyncLocalStorage } from 'node:async_hooks'

export interface CurrentCall {
  agent: string
  callId: string
  /** Set once the call has asked for a command's environment. */
  command?: { mark: string; text: string | undefined }
}

export const currentCall = new AsyncLocalStorage<CurrentCall>()
