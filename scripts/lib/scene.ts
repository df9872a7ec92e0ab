// What the scenes of `npm run screenshots` share.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { makeRepository, type startHost } from '../../test/support/index.mjs'
import { Session } from '../../test/support/session.mjs'

export type Host = Awaited<ReturnType<typeof startHost>>
export type Locale = 'en' | 'zh'

export async function sessionInRepository(host: Host, folder: string, title: string): Promise<Session> {
  const [sessionId, cwd] = [`session-${crypto.randomUUID()}`, join(host.workspace ?? '', folder)]
  mkdirSync(cwd)
  makeRepository(cwd)
  await host.rpc('session/create', { args: { request: { sessionId, cwd } } })
  await host.rpc('session/rename', { args: { request: { sessionId, title } } })
  return new Session(host, sessionId, cwd)
}
