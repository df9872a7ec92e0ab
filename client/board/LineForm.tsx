import { type FormEvent, useEffect, useRef, useState } from 'react'
import { IconButton } from '../ui/Button.tsx'
import { useBoardLink, useBoardText, useDraft } from './use-board.ts'

interface LineFormProps {
  label: string
  /** Names the draft, which is still there when the form opens again. */
  name: string
  initial?: string
  /** It is emptied at once, for the next line. */
  staysOpen?: boolean
  /** Resolves with whether the host took it. */
  save: (line: string) => Promise<boolean>
  onClose: () => void
}

/** One line, typed in place. The button that opened it stays in the page, and gets the focus back. */
export function LineForm({ label, name, initial = '', staysOpen, save, onClose }: LineFormProps) {
  const [draft, setDraft] = useDraft<string>(name)
  const input = useRef<HTMLInputElement>(null)
  const opener = useRef<Element | null>(null)
  const isSaving = useRef(false)
  const line = draft ?? initial
  useEffect(() => {
    opener.current = document.activeElement
    input.current?.focus()
    input.current?.select()
  }, [])

  function close(): void {
    setDraft(() => undefined)
    if (document.activeElement === input.current) (opener.current as HTMLElement | null)?.focus()
    onClose()
  }

  async function submit(event: FormEvent): Promise<void> {
    event.preventDefault()
    if (line.trim() === '' || line === initial) return close()
    if (staysOpen) {
      setDraft(() => undefined)
      if (!(await save(line))) setDraft((next) => (next ? `${line} ${next}` : line))
    } else if (!isSaving.current) {
      isSaving.current = true
      if (await save(line)) close()
      isSaving.current = false
    }
  }

  return (
    <form className="tc-board-line" onSubmit={(event) => void submit(event)}>
      <input
        ref={input}
        className="tc-input"
        aria-label={label}
        placeholder={label}
        autoComplete="off"
        enterKeyHint="done"
        value={line}
        onChange={({ target }) => setDraft(() => target.value)}
        onBlur={() => line === initial && document.hasFocus() && onClose()}
        onKeyDown={(event) => {
          if (event.key !== 'Escape') return
          event.stopPropagation()
          if (!event.nativeEvent.isComposing) close()
        }}
      />
    </form>
  )
}

export function AddColumn() {
  const link = useBoardLink()
  const text = useBoardText().column
  const [isOpen, setOpen] = useState(false)
  const save = (title: string) => link.edit({ op: 'addColumn', title })
  return (
    <div className="tc-board-more">
      {isOpen && <LineForm label={text.title} name="column" save={save} onClose={() => setOpen(false)} />}
      <IconButton icon="plus" label={text.add} onPress={() => setOpen(true)} />
    </div>
  )
}
