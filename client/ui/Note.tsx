import type { ReactNode } from 'react'
import { Icon, type IconName } from './Icon.tsx'

/** One fact on a line. */
export function Note({ icon = 'info', children }: { icon?: IconName; children: ReactNode }) {
  return (
    <p className="tc-note">
      <Icon name={icon} />
      <span>{children}</span>
    </p>
  )
}

export function Warnings({ sentences }: { sentences: (string | null | undefined)[] }) {
  const shown = [...new Set(sentences)].filter(Boolean)
  if (shown.length === 0) return null
  return (
    <div className="tc-warnings" role="alert">
      {shown.map((sentence) => <Note key={sentence} icon="warning">{sentence}</Note>)}
    </div>
  )
}
