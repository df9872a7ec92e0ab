import type { ClientContext } from './context.ts'

export interface Sessions {
  titleOf: (sessionId: string) => string | undefined
  subscribe: (listener: () => void) => () => void
  /** False when DSH does not know the session, as with a subagent that it has not listed yet. */
  open: (sessionId: string) => boolean
}

interface SessionsService {
  list: {
    getSnapshot(): { byId: Record<string, { title?: string } | undefined> }
    subscribe(listener: () => void): () => void
  }
  /** DSH 0.1. */
  open?(sessionId: string): void
}

/** DSH 0.2. */
interface WorkspaceService {
  openSession?(sessionId: string): void
}

export function sessionsOf(ctx: ClientContext): Sessions {
  const sessions = () => ctx.get('sessions') as SessionsService | undefined
  const workspace = () => ctx.get('uiWorkspace') as WorkspaceService | undefined
  return {
    titleOf: (sessionId) => sessions()?.list.getSnapshot().byId[sessionId]?.title,
    subscribe: (listener) => sessions()?.list.subscribe(listener) ?? (() => {}),
    open(sessionId) {
      try {
        if (workspace()?.openSession) workspace()?.openSession?.(sessionId)
        else sessions()?.open?.(sessionId)
        return true
      } catch {
        return false
      }
    },
  }
}
