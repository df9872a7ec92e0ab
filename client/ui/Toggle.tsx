import { Button } from './Button.tsx'

interface ToggleProps {
  isOn: boolean
  isEnabled?: boolean
  onChange: (isOn: boolean) => void
}

export function Toggle({ isOn, onChange, ...rest }: ToggleProps) {
  return <Button look="toggle" role="switch" aria-checked={isOn} onPress={() => onChange(!isOn)} {...rest} />
}
