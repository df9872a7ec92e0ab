import { useEffect, useRef, useState } from 'react'
import type { Action } from '../../generated/types.ts'
import { useServices } from '../services.ts'

type Value = Extract<Action, { op: 'settings' }>['changes'][string]

const TYPING_PAUSE_MS = 600

/** Saves the setting with this dotted key. `error` is why the host refused the last change. */
export function useSetting(key: string) {
  const { link } = useServices()
  const [error, setError] = useState<string | null>(null)
  const last = useRef(Promise.resolve(true))

  /** One at a time, so that a reset cannot overtake the text before it. */
  function save(value: Value): Promise<boolean> {
    last.current = last.current.then(async () => {
      const reply = await link.send({ op: 'settings', changes: { [key]: value } })
      setError(reply.ok ? null : reply.error)
      return reply.ok
    })
    return last.current
  }

  return { save, error }
}

/** A setting that is typed. It is saved at a pause in the typing, on leaving the field, and when the page closes. */
export function useTypedSetting(key: string, saved: string) {
  const { save, error } = useSetting(key)
  const [draft, setDraft] = useState<string | null>(null)
  const unsaved = useRef<{ flush: () => void; timer: number } | null>(null)
  useEffect(() => () => unsaved.current?.flush(), [])

  function forgetUnsaved(): void {
    clearTimeout(unsaved.current?.timer)
    unsaved.current = null
  }

  function type(value: string): void {
    forgetUnsaved()
    setDraft(value)
    const flush = () => {
      forgetUnsaved()
      void save(value)
    }
    // An emptied field is about to be filled again.
    unsaved.current = { flush, timer: value.trim() ? window.setTimeout(flush, TYPING_PAUSE_MS) : 0 }
  }

  /** Then shows what the host has. A refused draft stays, to be corrected. */
  async function settle(value: string | null): Promise<void> {
    forgetUnsaved()
    if (await save(value)) setDraft((now) => (now === draft ? null : now))
  }

  return {
    error,
    reset: () => void settle(null),
    field: {
      'value': draft ?? saved,
      'aria-invalid': error !== null,
      'onChange': ({ target }: { target: { value: string } }) => type(target.value),
      'onBlur': () => void (draft !== null && settle(draft)),
    },
  }
}
