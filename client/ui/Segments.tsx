import { useId } from 'react'

interface SegmentsProps<Value> {
  label: string
  /** Each value with its words. */
  options: [Value, string][]
  value: Value
  /** The value is asked for, and not yet stored. */
  isBusy?: boolean
  onChange: (value: Value) => void
}

/** One of a few values, all on show. */
export function Segments<Value extends string>({ label, options, value, isBusy, onChange }: SegmentsProps<Value>) {
  const name = useId()
  return (
    <div className="tc-switch" role="radiogroup" aria-label={label} aria-busy={isBusy}>
      {options.map(([option, words]) => (
        <label key={option} data-checked={option === value}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          {words}
        </label>
      ))}
    </div>
  )
}
