import type { ButtonHTMLAttributes, MouseEvent } from 'react'
import { Icon, type IconName } from './Icon.tsx'

interface ButtonProps extends Omit<ButtonHTMLAttributes<HTMLButtonElement>, 'disabled' | 'onClick'> {
  look?: 'plain' | 'primary' | 'icon' | 'link' | 'quiet' | 'selector' | 'title' | 'toggle'
  isEnabled?: boolean
  /** A form's submit button needs none. */
  onPress?: (button: HTMLButtonElement) => void
}

let lastPressed: WeakRef<Element> | undefined

/** Greys out with `aria-disabled`: a button with `disabled` would drop the focus that it has. */
export function Button({ look = 'plain', isEnabled = true, onPress, ...rest }: ButtonProps) {
  function press(event: MouseEvent<HTMLButtonElement>): void {
    // DSH's composer takes the focus on any click that reaches it.
    event.stopPropagation()
    // The first click of a double click may put another button under the pointer, as Start does with Cancel.
    if (event.detail > 1 && lastPressed?.deref() !== event.currentTarget) return
    lastPressed = new WeakRef(event.currentTarget)
    if (isEnabled) onPress?.(event.currentTarget)
  }

  return (
    <button type="button" className="tc-button" data-look={look} aria-disabled={!isEnabled} onClick={press} {...rest} />
  )
}

export function IconButton({ icon, label, ...rest }: ButtonProps & { icon: IconName; label: string }) {
  return (
    <Button look="icon" aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </Button>
  )
}
