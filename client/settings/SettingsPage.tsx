import type { RecoverySettings, Settings, Templates } from '../../generated/types.ts'
import { SHORTCUT } from '../controls/shortcut.ts'
import { useLinkState, useOutage, useText } from '../services.ts'
import { Warnings } from '../ui/Note.tsx'
import { NotificationsRow } from './NotificationsRow.tsx'
import { PlanningRows } from './PlanningRows.tsx'
import { ChoiceRow, FieldRow, SwitchRow, TemplateRow } from './rows.tsx'

export function SettingsPage() {
  const text = useText().settings
  const outage = useOutage()
  const snapshot = useLinkState((state) => state.snapshot)
  return (
    <section className="tc-root tc-settings" aria-label={text.title}>
      <h2>{text.title}</h2>
      <p className="tc-hint">{text.intro(SHORTCUT)}</p>
      <Warnings sentences={[outage, ...(snapshot?.settingsProblems ?? [])]} />
      {snapshot && <Rows settings={snapshot.settings} isEnabled={!outage} />}
    </section>
  )
}

/** A setting has its words under its own key in the texts. */
function Rows({ settings, isEnabled }: { settings: Settings; isEnabled: boolean }) {
  const text = useText().settings
  const general = <Key extends keyof Settings & keyof typeof text>(key: Key) =>
    ({ name: key, text: text[key], value: settings[key], isEnabled })
  const recovery = <Key extends keyof RecoverySettings>(key: Key) => ({
    name: `recovery.${key}`,
    text: text.recovery[key],
    value: settings.recovery[key],
    isEnabled: isEnabled && (key === 'enabled' || settings.recovery.enabled),
  })
  const templates = Object.keys(text.templates) as (keyof Templates)[]

  return (
    <>
      <div>
        <ChoiceRow {...general('defaultMode')} />
        <ChoiceRow {...general('safeReasoning')} />
        <ChoiceRow {...general('language')} />
        <NotificationsRow />
      </div>
      <div>
        <h3>{text.recoveryTitle}</h3>
        <SwitchRow {...recovery('enabled')} />
        <FieldRow {...recovery('maxAttempts')} />
        <ChoiceRow {...recovery('afterRestart')} />
        <SwitchRow {...recovery('continueCutOff')} />
        <FieldRow {...recovery('maxContinuations')} />
        <SwitchRow {...recovery('pauseOnRepetition')} />
      </div>
      <PlanningRows settings={settings} isEnabled={isEnabled} />
      <div>
        <h3>{text.templatesTitle}</h3>
        <p className="tc-hint">{text.templatesIntro}</p>
        {templates.map((key) => (
          <TemplateRow
            key={key}
            name={`templates.${key}`}
            text={text.templates[key]}
            value={settings.templates[key]}
            isEnabled={isEnabled}
          />
        ))}
      </div>
    </>
  )
}
