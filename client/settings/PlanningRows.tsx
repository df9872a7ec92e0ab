import { useState } from 'react'
import type { FollowUpSettings, Settings } from '../../generated/types.ts'
import { useText } from '../services.ts'
import { Fold } from '../ui/Fold.tsx'
import { ChoiceRow, FieldRow, SwitchRow } from './rows.tsx'

/** None depends on `suggest`, since `/tasks` works without it. */
export function PlanningRows({ settings, isEnabled }: { settings: Settings; isEnabled: boolean }) {
  const text = useText().settings
  const [isOpen, setOpen] = useState(false)
  const followUps = <Key extends keyof FollowUpSettings>(key: Key) => ({
    name: `followUps.${key}`,
    text: text.followUps[key],
    value: settings.followUps[key],
    isEnabled,
  })

  return (
    <div>
      <h3>{text.planningTitle}</h3>
      <SwitchRow name="board.enabled" text={text.board.enabled} value={settings.board.enabled} isEnabled={isEnabled} />
      <SwitchRow {...followUps('suggest')} />
      <FieldRow {...followUps('maxTasks')} />
      <Fold isOpen={isOpen} onFold={setOpen}>
        {text.morePlanning}
      </Fold>
      {isOpen && (
        <>
          <ChoiceRow {...followUps('mode')} />
          <FieldRow {...followUps('maxForkChars')} />
          <FieldRow {...followUps('maxInputChars')} />
          <SwitchRow {...followUps('fallback')} />
          <FieldRow {...followUps('provider')} placeholder={text.turnsOwn} />
          <FieldRow {...followUps('model')} placeholder={text.turnsOwn} />
          <FieldRow {...followUps('maxTokens')} />
          <FieldRow {...followUps('temperature')} />
          <FieldRow {...followUps('timeoutMs')} />
          <SwitchRow {...followUps('skipSubagents')} />
          <SwitchRow {...followUps('skipTaskSessions')} />
          <FieldRow {...followUps('worktreePrefix')} />
          <SwitchRow {...followUps('worktreeFallback')} />
        </>
      )}
    </div>
  )
}
