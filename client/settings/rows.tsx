// One row for each kind of value.
import { useId } from 'react'
import { useLinkState, useText } from '../services.ts'
import { Button } from '../ui/Button.tsx'
import { Icon } from '../ui/Icon.tsx'
import { Menu } from '../ui/Menu.tsx'
import { Warnings } from '../ui/Note.tsx'
import { Toggle } from '../ui/Toggle.tsx'
import { useMenu } from '../ui/use-menu.ts'
import { type Labelling, SettingRow, type SettingText } from './SettingRow.tsx'
import { useSetting, useTypedSetting } from './use-setting.ts'

interface RowProps<Value, Text = SettingText> {
  /** The dotted key. */
  name: string
  text: Text
  value: Value
  isEnabled: boolean
}

/** A value that Rust gains and the texts lack fails to compile. */
type ChoiceProps<Value extends string> = RowProps<Value, SettingText & { values: Record<NoInfer<Value>, string> }>

type FieldProps = RowProps<number | string> & { placeholder?: string }

export function ChoiceRow<Value extends string>({ name, text, value, isEnabled }: ChoiceProps<Value>) {
  const { save, error } = useSetting(name)
  const menu = useMenu(isEnabled)
  const items = Object.entries<string>(text.values).map(([option, label]) => ({
    label,
    isChecked: option === value,
    choose: () => void save(option),
  }))
  const control = (labelling: Labelling) => (
    <Button
      {...labelling}
      {...menu.trigger}
      look="selector"
      isEnabled={isEnabled}
      aria-labelledby={`${labelling['aria-labelledby']} ${labelling.id}`}
    >
      <span className="tc-one-line">{text.values[value]}</span>
      <Icon name="chevron" />
    </Button>
  )
  return (
    <>
      <SettingRow text={text} error={error} control={control} />
      {menu.anchor && <Menu anchor={menu.anchor} label={text.name} items={items} onClose={menu.close} />}
    </>
  )
}

export function SwitchRow({ name, text, value, isEnabled }: RowProps<boolean>) {
  const { save, error } = useSetting(name)
  const control = (labelling: Labelling) => (
    <Toggle {...labelling} isOn={value} isEnabled={isEnabled} onChange={(isOn) => void save(isOn)} />
  )
  return <SettingRow text={text} error={error} control={control} />
}

/** A number, or a short text. */
export function FieldRow({ name, text, value, isEnabled, placeholder }: FieldProps) {
  const { field, error } = useTypedSetting(name, String(value))
  // The hint has the range, so it is part of the name.
  const control = (labelling: Labelling) => (
    <input
      {...field}
      {...lock(isEnabled)}
      className="tc-input"
      inputMode={typeof value === 'number' ? 'decimal' : 'text'}
      placeholder={placeholder}
      autoComplete="off"
      spellCheck={false}
      aria-labelledby={`${labelling['aria-labelledby']} ${labelling['aria-describedby']}`}
    />
  )
  return <SettingRow text={text} error={error} control={control} />
}

export function TemplateRow({ name, text, value, isEnabled }: RowProps<string, string>) {
  const { field, reset, error } = useTypedSetting(name, value)
  const isChanged = useLinkState(({ snapshot }) => snapshot?.changedSettings.includes(name))
  const id = useId()
  return (
    <div className="tc-template">
      <label id={`${id}name`} htmlFor={id}>{text}</label>
      <Button
        id={`${id}reset`}
        look="quiet"
        aria-labelledby={`${id}reset ${id}name`}
        isEnabled={isEnabled && (isChanged || field.value !== value)}
        onPress={reset}
      >
        {useText().settings.reset}
      </Button>
      <textarea {...field} {...lock(isEnabled)} id={id} className="tc-input" rows={2} />
      <Warnings sentences={[error]} />
    </div>
  )
}

/** Not `disabled`, which would drop the focus. */
function lock(isEnabled: boolean) {
  return { 'readOnly': !isEnabled, 'aria-disabled': !isEnabled }
}
