import type { PauseOptions, Settings, Strength } from '../../generated/types.ts'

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
