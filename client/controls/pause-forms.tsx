// The Pause menu's items that need a value.
import { useState } from 'react'
import { useTask, useText } from '../services.ts'
import { Segments } from '../ui/Segments.tsx'
import { CommandForm, Field, type FormPlace } from './CommandForm.tsx'

function TimedForm(place: FormPlace) {
  const text = useText().forms.timed
  const [clause, setClause] = useState<'for' | 'until'>('for')
  const [value, setValue] = useState('')
  // The weakest mode, so that giving a pause an end never kills what it has frozen.
  const mode = useTask(place.sessionId)?.pause ? 'safe wait' : ''
  return (
    <CommandForm {...place} text={text} input={`pause ${mode} ${clause} ${value}`} isComplete={value.trim() !== ''}>
      <Segments
        label={text.name}
        options={[['for', text.clauses.for], ['until', text.clauses.until]]}
        value={clause}
        onChange={setClause}
      />
      <Field text={text[clause]} value={value} onChange={setValue} />
    </CommandForm>
  )
}

function BudgetForm(place: FormPlace) {
  const text = useText().forms.budget
  const [amount, setAmount] = useState('')
  return (
    <CommandForm {...place} text={text} input={`pause after ${amount}`} isComplete={amount.trim() !== ''}>
      <Field text={text.amount} value={amount} onChange={setAmount} />
    </CommandForm>
  )
}

function BreakpointForm(place: FormPlace) {
  const text = useText().forms.breakpoint
  const [tool, setTool] = useState('bash')
  const [contains, setContains] = useState('')
  return (
    <CommandForm {...place} text={text} input={`pause before ${tool} ${contains}`} isComplete={tool.trim() !== ''}>
      <Field text={text.tool} value={tool} onChange={setTool} />
      <Field text={text.contains} value={contains} onChange={setContains} />
    </CommandForm>
  )
}

export const PAUSE_FORMS = { timed: TimedForm, budget: BudgetForm, breakpoint: BreakpointForm }

export type FormName = keyof typeof PAUSE_FORMS
