import type { ReactNode } from 'react'
import { useText } from '../services.ts'
import { Icon, type IconName } from '../ui/Icon.tsx'

type BarStatus = 'pausing' | 'paused' | 'retrying' | 'cancelled'

const ICONS: Record<BarStatus, IconName> = { pausing: 'waiting', paused: 'pause', retrying: 'retry', cancelled: 'cancel' }

interface BarProps {
  status: BarStatus
  subtitle: ReactNode
  actions: ReactNode
  children: ReactNode
}

export function Bar({ status, subtitle, actions, children }: BarProps) {
  const text = useText()
  return (
    <section className="tc-bar" data-status={status} aria-label={text.bar.label}>
      <div className="tc-bar-head">
        <Icon name={ICONS[status]} />
        <p className="tc-bar-title">
          <strong>{text.phase[status]}</strong>
          <span className="tc-hint">{subtitle}</span>
        </p>
        <div className="tc-bar-actions">{actions}</div>
      </div>
      <div className="tc-bar-body">{children}</div>
    </section>
  )
}
