// A call that waits for a person is at rest. Their answer waits here until the task resumes.
import type { Answer } from '../../generated/types.ts'
import type { Context, Disposer, Question } from '../dsh/types.ts'
import type { Link } from '../link.ts'
import { currentCall } from './current-call.ts'
import { FIRST } from './order.ts'

const APPROVALS = new Map<unknown, Answer>([
  ['allowed-once', 'approved'],
  ['rejected', 'rejected'],
])

export function* gateAnswers(ctx: Context, link: Link): Iterable<Disposer> {
  const holding = (read: (given: unknown) => Answer | undefined) => async (question: Question, next: () => Promise<unknown>) => {
    const agent = question.agent?.id
    const callId = (question.callId ?? currentCall.getStore()?.callId)?.toWellFormed()
    if (agent === undefined || callId === undefined) return next()
    link.tell(agent, { asking: { callId } })
    const asked = (async () => next())()
    const answer = (await asked.then(read, () => undefined)) ?? null
    const verdict = await link.gate(agent, { answer: { callId, answer } }, question.signal)
    return verdict.kind === 'skip' ? 'rejected' : asked
  }

  yield ctx.on('approval/request', holding((outcome) => APPROVALS.get(outcome)), FIRST)
  yield ctx.on('user-questions/request', holding((answers) => ({ text: JSON.stringify(answers ?? null) })), FIRST)
}
