// What each DSH version can do, and how the browser talks to it. A request is `[method, payload]`, for `host.rpc`.
import { randomUUID } from 'node:crypto'
import { onWindows } from '../../scripts/lib/wine.ts'

const dsh01 = {
  can: {
    askForLogin: false,
    showJobOutput: false,
    keepTimedOutCommand: false,
    markSidebarRow: false,
    openOlder: true,
    archiveOpenTurn: true,
    waitForSubagent: true,
    offerToolMidStep: true,
    runWorkflow: true,
    tellVersion: true,
    foldTabs: false,
    rerunBodyAlone: true,
    selectModelAlone: false,
    serveBelowPath: false,
    listPlugins: false,
    waitForAgents: false,
  },
  rows: [],
  /** These two run in the host, before the session's first turn. */
  useCodeMode: (ctx, id) => void ctx.agents.get(id).ctx.get('tools').presentAs('both'),
  usePreset: async (ctx, id, preset) => void (await ctx.agentPresets.recompose(ctx.agents.get(id).ctx, preset)),
  createWorkspace: (request) => ['workspace.create', request],
  createSession: (request) => ['session.create', request],
  prompt: (request) => ['session.prompt', request],
  promptSubagent: (request) => ['subagent.prompt', request],
  fork: (request) => ['session.fork', request],
  stop: (request) => ['session.cancel', request],
  selectModel: (request) => ['session.selectModel', request],
  archive: (request) => ['workspace.archiveSession', request],
  command: (agentId, line) => ['commands/execute', { args: { agentId, line, images: [] } }],
  dismissWelcome: () => ['settings.update', { ns: 'ui-onboarding', patch: { welcomeNoticeVersion: '2026-08-13.1' } }],

  interactions: {
    path: '/api/events.mux',
    /** Returns the function that turns a frame into `{ kind, sessionId, request, reply }`, or into nothing. */
    listen: (host) => ({ rpcId, payload: { type, sessionId, ...request } }) => {
      const kind = { 'approval/requested': 'approval', 'question/requested': 'question' }[type]
      async function reply(answer) {
        const fields = kind === 'approval' ? { approvalId: request.approvalId, outcome: answer } : { answer }
        const result = { ok: true, value: { sessionId, ...fields } }
        await host.post('/api/respond', { type: 'client-response', rpcId, result })
      }
      return kind && { kind, sessionId, request, reply }
    },
  },
}

const dsh02 = {
  can: {
    ...dsh01.can,
    askForLogin: true,
    showJobOutput: true,
    keepTimedOutCommand: true,
    markSidebarRow: true,
    archiveOpenTurn: false,
    waitForSubagent: false,
    serveBelowPath: true,
    listPlugins: true,
  },
  useCodeMode: dsh01.useCodeMode,
  usePreset: dsh01.usePreset,
  rows: [
    // These would talk to DeepSeek's servers.
    ...['deepseek-account', 'llm-deepseek-account', 'session-telemetry-otel'].map((id) => ({ id, disabled: true })),
    // After a restart of the wheel, this reloads DSH's own modules in an open page, which leaves it blank.
    { id: 'client-hmr', disabled: true },
    // Earlier versions let a subagent have subagents by default.
    { id: 'subagent', config: { maxDepth: 2 } },
  ],
  createWorkspace: (request) => ['workspace/create', { args: { request } }],
  createSession: (request) => ['session/create', { args: { request } }],
  prompt: (request) => ['session/prompt', { args: { request: { ...request, requestId: randomUUID() } } }],
  promptSubagent: (request) => [
    'subagents/prompt',
    { args: { request: { ...request, requestId: randomUUID(), delivery: 'queue' } } },
  ],
  fork: (request) => ['session/fork', { args: { request } }],
  stop: (request) => ['session/cancel', { args: { request } }],
  selectModel: (request) => ['session/selectModel', { args: { request } }],
  archive: (request) => ['workspace/archiveSession', { args: { request: { ...request, stopActivity: true } } }],
  command: (agentId, line) => ['commands/execute', { args: { agentId, line, submittedAttachments: [] } }],
  dismissWelcome: () => [
    'settings/update',
    { args: { ns: 'ui-settings-general', patch: { welcomeNoticeVersion: '2026-09-28.1' } } },
  ],

  interactions: {
    path: '/api/remote.mux',
    greeting: { type: 'open', streamId: 'events', endpoint: '$events', payload: { args: {} } },
    listen(host) {
      let clientId
      return ({ value = {} }) => {
        if (value.type === 'ready') clientId = value.clientId
        const { event, eventId, agentId, request } = value
        const kind = { 'approval/request': 'approval', 'user-questions/request': 'question' }[event]
        const reply = (answer) =>
          host.rpc('$events/result', { args: { clientId, eventId, outcome: { kind: 'result', value: answer } } })
        return kind && { kind, sessionId: agentId, request, reply }
      }
    },
  },
}

const dsh015 = {
  ...dsh02,
  // The wheel of 0.1.5 lacks the worker that migrates an older session, so it opens none, even with no plugin.
  can: { ...dsh01.can, askForLogin: true, openOlder: false, tellVersion: false },
  // These wheels lack a package that titles need, and do not boot with that row.
  rows: ['session-title-llm', 'session-telemetry-otel', 'client-hmr'].map((id) => ({ id, disabled: true })),
  dismissWelcome: () => ['settings/update', { args: dsh01.dismissWelcome()[1] }],
}

const dsh012 = { ...dsh015, can: { ...dsh015.can, openOlder: true }, command: dsh01.command }

const later = {
  ...dsh02,
  can: {
    ...dsh02.can,
    offerToolMidStep: false,
    runWorkflow: false,
    foldTabs: true,
    rerunBodyAlone: false,
    selectModelAlone: true,
    waitForAgents: true,
  },
  useCodeMode: async (ctx, id) => void (await ctx.agentPresets.select(ctx.agents.get(id), 'ptc')),
  usePreset: async (ctx, id, preset) => void (await ctx.agentPresets.select(ctx.agents.get(id), preset)),
  rows: [
    ...dsh02.rows,
    // Its own default is code mode, which has tests of its own.
    { id: 'agent-preset-registry', config: { default: 'standard', legacyEnabled: true } },
    { id: 'tool-registry-native', disabled: false },
    { id: 'tool-registry-ptc', disabled: true },
    // These would talk to DeepSeek's servers too.
    ...['product-analytics', 'desktop-product-telemetry', 'deepseek-account-notifications'].map((id) => ({ id, disabled: true })),
  ],
}

/** Under Wine, which shows our files on another drive. */
const windows = { ...dsh02, pathOf: onWindows }

export const dialects = { '0.1': dsh01, '0.1.2': dsh012, '0.1.5': dsh015, '0.2': dsh02, later, windows }

/** One of our paths, as that host names it. */
export const pathOn = (version, path) => dialects[version].pathOf?.(path) ?? path
