// Gives a new session the permissions of another, and leaves DSH's defaults alone.
import type { Context } from '../types.ts'
import { dshOf, type FullSession } from './types.ts'

/** Throws unless the two have the same permissions afterwards. */
export function copyPermissions(ctx: Context, from: FullSession, to: FullSession): void {
  const wanted = permissionsOf(ctx, from)
  // A preset can stand for more than the two settings below. "custom" is DSH's word for none.
  if (wanted.preset && wanted.preset !== 'custom') dshOf(ctx).get('permissionPresets')?.set(to, wanted.preset)
  const { mode, policy } = permissionsOf(ctx, to)
  if (mode !== wanted.mode) to.append('sandbox/mode', { mode: wanted.mode })
  if (policy !== wanted.policy) to.append('approval/policy', { policy: wanted.policy })

  const [expected, actual] = [wanted, permissionsOf(ctx, to)].map((it) => JSON.stringify(it))
  if (expected !== actual) throw new Error(`The new session has the permissions ${actual}, not ${expected}.`)
}

function permissionsOf(ctx: Context, session: FullSession): { preset?: string; mode?: string; policy?: string } {
  const dsh = dshOf(ctx)
  const approval = dsh.get('approval')
  return {
    // DSH takes the session, unless it is old enough to keep its log in `events` alone.
    preset: dsh.get('permissionPresets')?.current((!session.eventAt && session.events) || session),
    mode: dsh.get('sandboxPolicy')?.resolve({ session }).mode,
    policy: approval && (approval.overrideOf(session) ?? approval.config.policy ?? 'ask'),
  }
}
