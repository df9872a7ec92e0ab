// DSH's workspaces. From 0.4 a workspace's folder is that of its environment.
import type { DshWorkspace } from '../../../generated/types.ts'
import type { Context } from '../types.ts'
import { dshOf } from './types.ts'

export function workspacesOf(ctx: Context): DshWorkspace[] {
  const registry = dshOf(ctx).get('workspaceRegistry')
  return (registry?.list() ?? []).flatMap(({ id, title, path: own, defaultEnvironmentId }) => {
    const path = own ?? (defaultEnvironmentId && registry?.environments?.mainDirectory(defaultEnvironmentId))
    return path ? { id, path, title } : []
  })
}
