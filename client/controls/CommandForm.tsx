import { type FormEvent, type ReactNode, useState } from 'react'
import { useServices, useText } from '../services.ts'
import { Button } from '../ui/Button.tsx'
import { keepFocusInside } from '../ui/keep-focus-inside.ts'
import { Warnings } from '../ui/Note.tsx'
import { type Anchored, Popup } from '../ui/Popup.tsx'

const FIRST_FOCUS = ['.tc-field:last-of-type input']

export interface FormPlace extends Anchored {
  sessionId: string
}

interface CommandFormProps extends FormPlace {
  text: { name: string; hint: string; submit: string }
  /** The command as typed so far. Only the host reads it, and it asks about whatever is unclear. */
  input: string
  isComplete: boolean
  children: ReactNode
}

export function CommandForm({ sessionId, text, input, isComplete, children, ...popup }: CommandFormProps) {
  const { link } = useServices()
  const { close } = useText().forms
  const [error, setError] = useState<string | null>(null)

  async function submit(event: FormEvent): Promise<void> {
    event.preventDefault()
    event.stopPropagation()
    if (!isComplete) return
    const reply = await link.send({ op: 'command', sessionId, input })
    if (reply.ok) return popup.onClose()
    // The slash command's usage follows, which is no help in a form.
    setError(reply.error.split('\n', 1).join())
  }

  return (
    <Popup {...popup} focusOn={FIRST_FOCUS} onKeyDown={keepFocusInside}>
      <form className="tc-form" aria-label={text.name} onSubmit={(event) => void submit(event)}>
        <div>
          <h2>{text.name}</h2>
          <p className="tc-hint">{text.hint}</p>
        </div>
        {children}
        <Warnings sentences={[error]} />
        <div className="tc-form-actions">
          <Button onPress={popup.onClose}>{close}</Button>
          <Button type="submit" look="primary" isEnabled={isComplete}>{text.submit}</Button>
        </div>
      </form>
    </Popup>
  )
}

interface FieldProps {
  text: { label: string; example: string }
  value: string
  onChange: (value: string) => void
}

export function Field({ text: { label, example }, value, onChange }: FieldProps) {
  return (
    <label className="tc-field">
      {label}
      <input
        className="tc-input"
        value={value}
        placeholder={useText().forms.example(example)}
        autoCapitalize="off"
        autoComplete="off"
        spellCheck={false}
        onChange={({ target }) => onChange(target.value)}
      />
    </label>
  )
}
