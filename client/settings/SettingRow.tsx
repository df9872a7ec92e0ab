import { type ReactNode, useId } from 'react'
import { Warnings } from '../ui/Note.tsx'

export interface SettingText {
  name: string
  hint: string
}

/** What ties a control to its row's words. */
export interface Labelling {
  'id': string
  'aria-labelledby': string
  'aria-describedby': string
}

interface SettingRowProps {
  text: SettingText
  error: string | null
  control: (labelling: Labelling) => ReactNode
}

export function SettingRow({ text: { name, hint }, error, control }: SettingRowProps) {
  const id = useId()
  return (
    <div className="tc-setting">
      <div className="tc-setting-text">
        <p id={`${id}name`}>{name}</p>
        <p id={`${id}hint`} className="tc-hint">{hint}</p>
      </div>
      {control({ id, 'aria-labelledby': `${id}name`, 'aria-describedby': `${id}hint` })}
      <Warnings sentences={[error]} />
    </div>
  )
}
