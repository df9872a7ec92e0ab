import { useState } from 'react'
import type { Settings } from '../../generated/Settings.ts'
import { SHORTCUT } from '../controls/shortcut.ts'
import { useLinkState, useOutage, useServices, useText } from '../services.ts'
import { Warnings } from '../ui/Note.tsx'
import { SettingRow, type SettingText } from './SettingRow.tsx'

/** The page's rows. Each has its words, and its values in their order, under the same key in the texts. */
const KEYS = ['defaultMode', 'safeReasoning', 'language'] as const

export function SettingsPage() {
  const text = useText().settings
  // A setting or value that Rust gains and the texts lack fails to compile here.
  const rows: { [Key in (typeof KEYS)[number]]: SettingText<Settings[Key]> } = text
  const { link } = useServices()
  const outage = useOutage()
  const snapshot = useLinkState((state) => state.snapshot)
  const [error, setError] = useState<string | null>(null)

  async function save(changes: Record<string, string>): Promise<void> {
    const reply = await link.send({ op: 'settings', changes })
    setError(reply.ok ? null : reply.error)
  }

  return (
    <section className="tc-root tc-settings" aria-label={text.title}>
      <h2>{text.title}</h2>
      <p className="tc-hint">{text.intro(SHORTCUT)}</p>
      <Warnings sentences={[outage, error, ...(snapshot?.settingsProblems ?? [])]} />
      {snapshot && KEYS.map((key) => (
        <SettingRow
          key={key}
          text={rows[key]}
          value={snapshot.settings[key]}
          isEnabled={!outage}
          onChange={(value) => void save({ [key]: value })}
        />
      ))}
    </section>
  )
}
