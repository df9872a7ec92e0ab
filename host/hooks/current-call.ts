// The model's call that the current code runs for. It names the owner of a subagent, a question or a process.
import { AsyncLocalStorage } from 'node:async_hooks'

export const currentCall = new AsyncLocalStorage<{ agent: string; callId: string }>()
