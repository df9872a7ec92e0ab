// Makes a real host look, to the plugin alone, like one that lacks something or has changed it.
import { poll } from './waiting.mjs'

/** Reloads the plugin, whose listeners for `hooks` are then never called. DSH's own still are. */
export async function withholdHooks(host, hooks) {
  await host.setPluginLoaded(false)
  await host.evaluate((ctx, names) => {
    globalThis.stopWithholding?.()
    function withhold(name) {
      return names.includes(name) && this.fiber.name === 'task-control' ? () => {} : undefined
    }
    globalThis.stopWithholding = ctx.on('internal/listener', withhold, { global: true, prepend: true })
  }, hooks)
  await host.setPluginLoaded(true)
  await poll(() => host.evaluate((ctx) => Boolean(ctx.get('taskControl'))), 'the plugin to load')
}

/**
 * What the releases after 0.2.1 changed, over DSH 0.2, with all that they deprecate already gone.
 * `globalThis.imitated` there has the names that the plugin has met.
 */
export async function imitateLaterHost(host) {
  await withholdHooks(host, ['agent/request', 'agent/request-error'])
  const { id } = await host.session()
  await host.evaluate((ctx, sessionId) => {
    globalThis.imitated = new Set()
    function showPlugin(object, name, value) {
      const prototype = Object.getPrototypeOf(object)
      const real = prototype[name]
      Object.defineProperty(prototype, name, {
        get() {
          const caller = new Error().stack.split('\n').slice(2).find((line) => !/cordis|<anonymous>\)$/.test(line))
          if (!caller?.includes('node_modules/dsh-task-control/')) return real
          globalThis.imitated.add(name)
          return value(this)
        },
      })
    }
    const [agent, tools] = [ctx.agents.get(sessionId), ctx.tools[Symbol.for('cordis.original')]]
    const [schemas, get] = [tools.schemas.bind(tools), tools.get.bind(tools)]
    showPlugin(agent.session, 'eventAt', () => undefined)
    showPlugin(tools, 'schemas', () => undefined)
    showPlugin(tools, 'getAll', () => schemas)
    showPlugin(tools, 'get', () => (name, scope) => {
      if (!get(name, scope)) throw new Error(`unknown tool "${name}"`)
      return get(name, scope)
    })

    const selected = new WeakMap()
    showPlugin(agent, 'model', (its) => ({
      current: () => selected.get(its) ?? { provider: 'deepseek-official', model: its.session.requestHeader()?.config.model },
      select(choice) {
        selected.set(its, choice)
        its.ctx.on('agent/request', async (_, next) => ({ ...(await next()), ...choice }), { prepend: true })
      },
    }))

    function finish({ failure, ...payload }, next) {
      return ctx.waterfall(this, 'agent/request-finish', { ...payload, reason: { kind: 'error', failure } }, next)
    }
    ctx.on('agent/request-error', finish, { global: true, prepend: true })
  }, id)
}

/** Gives a host that has none a `wait_agent` like that of later releases, which waits for the agent's inbox. */
export function addWaitAgent(host) {
  return host.evaluate((ctx) => {
    const execute = ({ timeout_ms: timeoutMs }, { agent, signal }) =>
      new Promise((resolve, reject) => {
        const end = (settle, value) => (clearTimeout(timer), stop(), settle(value))
        const look = () => agent.inbox.nextStep.length + agent.inbox.nextTurn.length > 0 && end(resolve, { timedOut: false })
        const timer = setTimeout(() => end(resolve, { timedOut: true }), timeoutMs)
        const stop = ctx.on('agent/inbox/inserted', look, { global: true })
        signal.addEventListener('abort', () => end(reject, new Error('aborted')))
        look()
      })
    const schema = { type: 'object', additionalProperties: false, properties: { timedOut: { type: 'boolean' } } }
    const output = { schema, render: (_, value) => [{ type: 'text', text: JSON.stringify(value) }] }
    const parameters = { type: 'object', properties: { timeout_ms: { type: 'integer' } } }
    ctx.tools.register({ name: 'wait_agent', description: 'Waits for news.', parameters, output, execute })
  })
}

/** Ends the session's running turns, as DSH's account plugin does once the sign-in is gone. */
export function signOut(host, sessionId) {
  return host.evaluate((ctx, id) => {
    const isOfTask = ({ id: its, session }) => its === id || session.header.parentSession === id
    for (const agent of ctx.agents.list().filter(isOfTask)) {
      if (agent.status === 'running') agent.cancel({ kind: 'hook', reason: 'deepseek-account/signed-out' }, { keepInbox: true })
    }
  }, sessionId)
}
