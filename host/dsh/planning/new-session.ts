// Makes a session through DSH's own API, so that its preset mounts, and prompts it.
import { randomUUID } from 'node:crypto'
import { realpath } from 'node:fs/promises'
import { ownMessage } from '../messages.ts'
import type { Context } from '../types.ts'
import { chosenModel, startWithModel } from './models.ts'
import { copyPermissions } from './permissions.ts'
import { call, dshOf, type FullAgent } from './types.ts'
import { workspacesOf } from './workspaces.ts'

/** Either it has the preset, model and permissions of `like`, or it is put away. */
export async function createSessionLike(ctx: Context, like: FullAgent, cwd: string, title: string): Promise<string> {
  const model = await chosenModel(ctx, like)
  const id = await createSession(ctx, await realpath(cwd), dshOf(ctx).get('agentPresets')?.composedPreset(like.ctx))
  try {
    const agent = ctx.agents.get(id) as FullAgent
    copyPermissions(ctx, like.session, agent.session)
    if (model) startWithModel(agent, model)
    dshOf(ctx).get('sessionTitle')?.rename(agent.session, title)
    return id
  } catch (error) {
    await discardSession(ctx, id)
    throw error
  }
}

async function createSession(ctx: Context, cwd: string, agentPreset: string | undefined): Promise<string> {
  const dsh = dshOf(ctx)
  const workspace = workspacesOf(ctx).find(({ path }) => path === cwd)
  const request = { ...(workspace ? { workspaceId: workspace.id } : { cwd }), ...(agentPreset && { agentPreset }) }
  const [controller, api] = [dsh.get('sessionController'), dsh.get('apiProxy')]
  if (controller) return (await controller.create(request)).sessionId
  if (api) return (await call(api.sessions.create, request)).sessionId
  throw new Error('This DSH profile cannot create sessions.')
}

/** DSH cannot delete a session. */
export async function discardSession(ctx: Context, id: string): Promise<void> {
  await dshOf(ctx).get('workspaceRegistry')?.archiveSession(id)
}

/** With an `rpcId`, like a prompt from the page: a person started this task, and no caller waits for it. */
export async function prompt(ctx: Context, agent: FullAgent, text: string, background: string): Promise<void> {
  const source = { kind: 'user', rpcId: randomUUID() }
  agent.inject(ownMessage(agent, background))
  agent.followup({ id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source })
  // A crash must not lose the prompt. The task runs from here on, even if the disk fails.
  await Promise.allSettled([ctx.get('sessions')?.flush(agent.session)])
}
