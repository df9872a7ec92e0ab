import { useState, useSyncExternalStore } from 'react'
import { notificationSwitch, type Obstacle } from '../notifications/switch.ts'
import { useText } from '../services.ts'
import { Toggle } from '../ui/Toggle.tsx'
import { type Labelling, SettingRow } from './SettingRow.tsx'

export function NotificationsRow() {
  const text = useText().settings.notifications
  const isOn = useSyncExternalStore(notificationSwitch.subscribe, notificationSwitch.get)
  const [obstacle, setObstacle] = useState<Obstacle | null>(null)
  const control = (labelling: Labelling) => (
    <Toggle {...labelling} isOn={isOn} onChange={(wanted) => void notificationSwitch.set(wanted).then(setObstacle)} />
  )
  return <SettingRow text={text} error={obstacle && text[obstacle]} control={control} />
}
