import { useState } from 'react'
import { useServices, useText } from '../services.ts'

/** For a link to a session, which may be gone by now. */
export function useOpening(sessionId: string) {
  const text = useText().run
  const { sessions } = useServices()
  const [isMissing, setMissing] = useState(false)
  return { open: () => setMissing(!sessions.open(sessionId)), error: isMissing ? text.missing : null }
}
