import { useId } from 'react'
import { Button } from '../ui/Button.tsx'
import { Icon } from '../ui/Icon.tsx'
import { Menu } from '../ui/Menu.tsx'
import { useMenu } from '../ui/use-menu.ts'

export interface SettingText<Value extends string> {
  name: string
  hint: string
  values: Record<Value, string>
}

interface SettingRowProps {
  text: SettingText<string>
  value: string
  isEnabled: boolean
  onChange: (value: string) => void
}

export function SettingRow({ text: { name, hint, values }, value, isEnabled, onChange }: SettingRowProps) {
  const id = useId()
  const menu = useMenu(isEnabled)
  const items = Object.entries(values).map(([option, label]) => ({
    label,
    isChecked: option === value,
    choose: () => onChange(option),
  }))
  return (
    <div className="tc-setting">
      <div className="tc-setting-text">
        <p id={`${id}name`}>{name}</p>
        <p id={`${id}hint`} className="tc-hint">{hint}</p>
      </div>
      <Button
        id={id}
        look="selector"
        isEnabled={isEnabled}
        aria-labelledby={`${id}name ${id}`}
        aria-describedby={`${id}hint`}
        {...menu.trigger}
      >
        {values[value]}
        <Icon name="chevron" />
      </Button>
      {menu.anchor && <Menu anchor={menu.anchor} label={name} items={items} onClose={menu.close} />}
    </div>
  )
}
