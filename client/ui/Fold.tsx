import type { ComponentProps } from 'react'
import { Button } from './Button.tsx'
import { Icon } from './Icon.tsx'

interface FoldProps extends ComponentProps<typeof Button> {
  isOpen: boolean
  onFold: (isOpen: boolean) => void
}

/** The button that shows and hides what follows it. */
export function Fold({ isOpen, onFold, children, ...rest }: FoldProps) {
  return (
    <Button look="quiet" data-folds aria-expanded={isOpen} onPress={() => onFold(!isOpen)} {...rest}>
      {children}
      <Icon name="chevron" />
    </Button>
  )
}
