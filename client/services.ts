// What components read, and the hooks that they read it with.
import { createContext, useContext, useEffect, useSyncExternalStore } from 'react'
import type { Lang, TaskView } from '../generated/types.ts'
import type { Sessions } from './dsh/sessions.ts'
import type { Link } from './link/link.ts'
import type { LinkState } from './link/state.ts'
import type { Observable } from './observable.ts'
import { type Text, TEXTS } from './text/index.ts'

export interface Services {
  language: Observable<Lang>
  link: Link
  sessions: Sessions
}

export const ServicesContext = createContext<Services | null>(null)

export function useServices(): Services {
  const services = useContext(ServicesContext)
  if (!services) throw new Error('dsh-task-control: a component was rendered outside its slot')
  return services
}

export function useText(): Text {
  const { language } = useServices()
  return TEXTS[useSyncExternalStore(language.subscribe, language.get)]
}

/** `select` must return a part of the state or a primitive, never a new object. */
export function useLinkState<Part>(select: (state: LinkState) => Part): Part {
  const { state } = useServices().link
  return useSyncExternalStore(state.subscribe, () => select(state.get()))
}

/** Undefined for an idle session. */
export function useTask(sessionId: string): TaskView | undefined {
  return useLinkState(({ tasks }) => tasks.get(sessionId))
}

/** Why nothing can be controlled now, if so. */
export function useOutage(): string | undefined {
  const text = useText()
  const outage = useLinkState((state) => state.outage)
  return outage ? (outage.reason ?? text.unreachable) : undefined
}

/** DSH's own title for the session, or else the start of its prompt. */
export function useTitle(sessionId: string, fallback?: string): string {
  const text = useText()
  const { sessions } = useServices()
  const listed = useSyncExternalStore(sessions.subscribe, () => sessions.titleOf(sessionId))
  const prompt = useLinkState(({ tasks }) => tasks.get(sessionId)?.title)
  return listed || prompt || fallback || text.untitled
}

/** For a session that is not the open one. Only a cut list can lack it, and each new watch starts the poll afresh. */
export function useWatchedTask(sessionId: string): TaskView | undefined {
  const { link } = useServices()
  const isCut = useLinkState(({ snapshot }) => (snapshot?.moreTasks ?? 0) > 0)
  useEffect(() => (isCut ? link.watch(sessionId) : undefined), [link, sessionId, isCut])
  return useTask(sessionId)
}
