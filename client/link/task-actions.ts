import type { CancelOptions, Choice, PauseOptions, PendingCall, ResumeOptions } from '../../generated/types.ts'
import type { Intent, Link } from './link.ts'

/** What the user can ask of one task. A refusal goes into the link's state, to be shown beside that task. */
export function taskActions(link: Link, sessionId: string) {
  const target = { sessionId }

  async function send(intent: Intent): Promise<void> {
    link.setRefusal(sessionId, null)
    const reply = await link.send(intent)
    if (!reply.ok) link.setRefusal(sessionId, reply)
  }

  /** Names each call on show and no other, so that a stale click cannot run one that the user has not seen. */
  function resumeWith(options: ResumeOptions) {
    return (shown: PendingCall[] = [], choose: (call: PendingCall) => Choice = () => 'rerun') => {
      const choices = Object.fromEntries(shown.map((call) => [call.key, choose(call)]))
      void send({ op: 'resume', target, options: shown.length > 0 ? { ...options, choices } : options })
    }
  }

  return {
    pause: (options: PauseOptions = {}) => void send({ op: 'pause', target, options }),
    resume: resumeWith({}),
    step: resumeWith({ step: true }),
    clearLimits: () => void send({ op: 'command', sessionId, input: 'pause clear' }),
    cancel: (options: CancelOptions = {}) => void send({ op: 'cancel', target, options }),
    dismiss: () => void send({ op: 'dismiss', target }),
  }
}
