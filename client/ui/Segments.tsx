import { useId } from 'react'

interface SegmentsProps<Value> {
  label: string
  /** Each value with its words. */
  options: [Value, string][]
  value: Value
  onChange: (value: Value) => void
}

/** One of a few values, all on show. */
export function Segments<Value extends string>({ label, options, value, onChange }: SegmentsProps<Value>) {
  const name = useId()
  return (
    <div className="tc-switch" role="radiogroup" aria-label={label}>
      {options.map(([option, words]) => (
        <label key={option} data-checked={option === value}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          {words}
        </label>
      ))}
    </div>
  )
}
