// A call that waits for a person is at rest. Their answer waits here until the task resumes.
import type { Context, Disposer, Question } from '../dsh/types.ts'
import type { Link } from '../link.ts'
import { currentCall } from './calls.ts'
import { FIRST } from './order.ts'

export function* gateAnswers(ctx: Context, link: Link): Iterable<Disposer> {
  async function holdAnswer(question: Question, next: () => Promise<unknown>): Promise<unknown> {
    const agent = question.agent?.id
    const callId = (question.callId ?? currentCall.getStore()?.callId)?.toWellFormed()
    if (agent === undefined || callId === undefined) return next()
    link.tell(agent, { asking: { callId } })
    try {
      return await next()
    } finally {
      await link.gate(agent, { answer: { callId } }, question.signal)
    }
  }

  yield ctx.on('approval/request', holdAnswer, FIRST)
  yield ctx.on('user-questions/request', holdAnswer, FIRST)
}
