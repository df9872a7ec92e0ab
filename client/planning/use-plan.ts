// Follow-ups, started tasks and boards are not in the snapshot. It only says when one of them has changed.
import { useCallback, useEffect, useState } from 'react'
import type { BoardUpdate, FollowUpsView, Lang, Plan, PlanAnswer, Reply, RunView } from '../../generated/types.ts'
import { postJson } from '../link/route.ts'
import { useLinkState, useOutage, useServices } from '../services.ts'
import { TEXTS } from '../text/index.ts'

/** Checking out a large repository, or a slow model, can take minutes. */
const TIMEOUT_MS = 600_000

type ViewOf<Request> = Request extends { board: unknown }
  ? BoardUpdate
  : Request extends { run: unknown }
    ? RunView
    : FollowUpsView

/** `view` is null with a refusal. */
export interface Answer<Request> {
  reply: Reply
  view: ViewOf<Request> | null
}

/** Never rejects. */
export async function sendPlan<Request extends Plan>(lang: Lang, plan: Request): Promise<Answer<Request>> {
  const answer = await postJson({ lang, plan }, AbortSignal.timeout(TIMEOUT_MS))
    .then((response) => response.json() as Promise<Partial<PlanAnswer>>)
    .catch(() => undefined)
  const reply = answer?.reply ?? { ok: false, error: TEXTS[lang].noAnswer }
  return { reply, view: (answer?.view ?? null) as ViewOf<Request> | null }
}

export function useSendPlan(): <Request extends Plan>(plan: Request) => Promise<Answer<Request>> {
  const { language } = useServices()
  return useCallback((plan) => sendPlan(language.get(), plan), [language])
}

/** Changes when the topic does, and when the host restarts. Undefined until the host has been heard. */
export function useNews(topic: string): string | undefined {
  return (
    useLinkState(({ snapshot }) => snapshot && `${snapshot.version.split(':')[0]}:${snapshot.news[topic] ?? 0}`) ??
    undefined
  )
}

/** The answer to `plan`, which is asked again whenever `topic` changes, and after an outage. */
export function usePlan<Request extends Plan>(topic: string, plan: Request): Answer<Request> | undefined {
  const [send, news] = [useSendPlan(), useNews(topic)]
  const [known, setKnown] = useState<{ topic: string; answer: Answer<Request> }>()
  const isReachable = !useOutage()
  const json = JSON.stringify(plan)
  useEffect(() => {
    let isWanted = isReachable && news !== undefined
    if (isWanted) void send(JSON.parse(json) as Request).then((answer) => isWanted && setKnown({ topic, answer }))
    return () => void (isWanted = false)
  }, [send, topic, json, news, isReachable])
  return known?.topic === topic ? known.answer : undefined
}

/** For a button: whether it can be pressed, and why its last request was refused. */
export function usePlanAction() {
  const [sendNow, outage] = [useSendPlan(), useOutage()]
  const [isPending, setPending] = useState(false)
  const [error, setError] = useState<string | null>(null)

  async function send(plan: Plan): Promise<boolean> {
    setPending(true)
    setError(null)
    const { reply } = await sendNow(plan)
    setPending(false)
    if (!reply.ok) setError(reply.error)
    return reply.ok
  }

  return { send, isPending, isReady: !isPending && !outage, error }
}
