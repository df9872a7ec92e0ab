import type { Context } from '../types.ts'

interface Services {
  workspaceRegistry: { list(): { id: string; path: string; title: string }[] }
}

export function dshOf(ctx: Context): { get<Name extends keyof Services>(name: Name): Services[Name] | undefined } {
  return ctx as never
}
