import { useEffect, useState } from 'react'
import { useText } from '../services.ts'
import { Button } from '../ui/Button.tsx'

const SECOND_PRESS_MS = 3000

export function KillButton({ isEnabled, onKill }: { isEnabled: boolean; onKill: () => void }) {
  const text = useText().jobs
  const [isArmed, setArmed] = useState(false)

  useEffect(() => {
    if (!isArmed) return
    const timer = setTimeout(() => setArmed(false), SECOND_PRESS_MS)
    return () => clearTimeout(timer)
  }, [isArmed])

  function press(): void {
    setArmed(!isArmed)
    if (isArmed) onKill()
  }

  return (
    <>
      <output className="tc-unseen">{isArmed && text.pressAgain}</output>
      <Button
        look="quiet"
        data-armed={isArmed}
        isEnabled={isEnabled}
        onPress={press}
        // Holding Enter down is not a second press.
        onKeyDown={(event) => event.repeat && event.key === 'Enter' && event.preventDefault()}
      >
        {isArmed ? text.confirmKill : text.kill}
      </Button>
    </>
  )
}
