import type { PauseOptions } from '../../generated/PauseOptions.ts'
import type { Settings } from '../../generated/Settings.ts'
import type { Strength } from '../../generated/Strength.ts'

/** The Pause menu, weakest first. */
export const PAUSE_MODES: { strength: Strength; options: PauseOptions }[] = [
  { strength: 'safeWait', options: { mode: 'safe', reason: 'wait' } },
  { strength: 'safeStop', options: { mode: 'safe', reason: 'stop' } },
  { strength: 'freeze', options: { mode: 'freeze' } },
  { strength: 'force', options: { mode: 'force' } },
]

export function isDefault({ mode, reason }: PauseOptions, { defaultMode, safeReasoning }: Settings): boolean {
  return mode === defaultMode && (reason ?? safeReasoning) === safeReasoning
}
