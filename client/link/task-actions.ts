import type { CancelOptions, Choice, PauseOptions, PendingCall, ResumeOptions } from '../../generated/types.ts'
import type { Intent, Link } from './link.ts'

/** What the user can ask of one task. A refusal goes into the link's state, to be shown beside that task. */
export function taskActions(link: Link, sessionId: string) {
  const target = { sessionId }

  async function send(intent: Intent): Promise<void> {
    link.setRefusal(sessionId, null)
    const reply = await link.send(intent)
    if (!reply.ok) link.setRefusal(sessionId, { ...reply, op: intent.op })
  }

  /** `choice` covers the calls on show that the host has no choice for, so a stale click runs nothing unseen. */
  function resumeWith(options: ResumeOptions) {
    return (shown: PendingCall[] = [], choice: Choice = 'rerun') => {
      const cover = { choice, seen: shown.map(({ key }) => key) }
      void send({ op: 'resume', target, options: shown.length > 0 ? { ...options, ...cover } : options })
    }
  }

  return {
    pause: (options: PauseOptions = {}) => void send({ op: 'pause', target, options }),
    choose: ({ key }: PendingCall, choice: Choice) => send({ op: 'choose', target, choices: { [key]: choice } }),
    resume: resumeWith({}),
    step: resumeWith({ step: true }),
    clearLimits: () => void send({ op: 'command', sessionId, input: 'pause clear' }),
    cancel: (options: CancelOptions = {}) => void send({ op: 'cancel', target, options }),
    dismiss: () => void send({ op: 'dismiss', target }),
  }
}
