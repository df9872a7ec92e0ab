import type { PauseOptions } from '../../generated/PauseOptions.ts'
import { useLinkState, useText } from '../services.ts'
import { Menu } from '../ui/Menu.tsx'
import { isDefault, PAUSE_MODES } from './pause-modes.ts'

interface PauseMenuProps {
  anchor: HTMLElement
  onPause: (options: PauseOptions) => void
  onClose: () => void
}

export function PauseMenu({ onPause, ...menu }: PauseMenuProps) {
  const text = useText()
  const settings = useLinkState(({ snapshot }) => snapshot?.settings)
  const items = PAUSE_MODES.map(({ strength, options }) => ({
    label: text.modes[strength].name,
    hint: text.modes[strength].hint,
    tag: settings && isDefault(options, settings) ? text.controls.isDefault : undefined,
    choose: () => onPause(options),
  }))
  return <Menu {...menu} label={text.controls.modes} items={items} />
}
