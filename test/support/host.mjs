// A real DSH process in a scratch folder, with its own copy of the plugin. web-client.mjs has its HTTP methods.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { dialects, pathOn } from './dialects.mjs'
import { spawnDsh } from './dsh-cli.mjs'
import { startModel } from './model/server.mjs'
import { ProbeLink } from './probe/link.mjs'
import { installProfile, pluginDir } from './profile.mjs'
import { Session } from './session.mjs'
import { unique } from './unique.mjs'
import { withDeadline } from './waiting.mjs'
import { WebClient } from './web-client.mjs'
import { Work } from './work.mjs'

/**
 * @typedef {object} HostOptions
 * @property {boolean | string} [plugin]  the current build (default), none, or the folder of another plugin
 * @property {string} [profile]  'web' by default
 * @property {'danger-full-access' | 'default'} [permission]  'default' has the sandbox and approvals
 * @property {Record<string, string>} [env]
 * @property {object[]} [rows]  more patch rows, such as `{ id: 'task-control', config }`
 * @property {boolean} [workTools]  false leaves out the test tools
 * @property {string} [home]  another host's `home`, to share all its folders; the first host deletes them
 * @property {string} [stateDir]  a folder to link in as the plugin's state folder
 * @property {object} [model]  another host's `model`
 * @property {number} [port]
 * @property {string[]} [args]  more of the profile's command line
 * @property {(host: Host) => unknown} [beforeBoot]  runs once, after the install: for changing files
 */

const DEFAULTS = { plugin: true, profile: 'web', permission: 'danger-full-access', workTools: true, rows: [], args: [] }

/** @param {string} version  @param {HostOptions} [options] */
export async function startHost(version, options) {
  const host = new Host(version, options)
  await host.start()
  return host
}

/**
 * Runs `steps` in the headless profile, and resolves with `{ host, session, script }`. `host.exited` gives the end.
 * There is no HTTP there: of the session, use `state`, `until`, `events` and `idle`.
 */
export async function startHeadless(version, steps, options) {
  const host = new Host(version, { ...options, profile: 'headless' })
  await host.prepare()
  const script = host.model.script(steps)
  await host.start({ args: [script.prompt] })
  const sessionId = await withDeadline(host.firstSessionId, () => `the headless session:\n${host.log()}`)
  return { host, script, session: new Session(host, sessionId, host.workspace) }
}

export class Host extends WebClient {
  #options
  #scratch
  #dsh
  #earlierOutput = ''

  constructor(version, options) {
    super()
    this.version = version
    this.dialect = dialects[version]
    this.can = this.dialect.can
    this.#options = { ...DEFAULTS, ...options }
  }

  get pid() {
    return this.#dsh.pid
  }

  /** Resolves with `{ code, signal, stdout }`. */
  get exited() {
    return this.#dsh.exited
  }

  /** All that the host has printed, earlier runs included. */
  log() {
    return this.#earlierOutput + (this.#dsh?.output ?? '')
  }

  /** Waits until the running host has printed something that matches. */
  logged(pattern) {
    return this.#dsh.printed(pattern)
  }

  async prepare() {
    const { home, stateDir, model, profile } = this.#options
    this.#scratch = home ? dirname(home) : realpathSync(mkdtempSync(join(tmpdir(), 'dsh-test-')))
    this.home = home ?? join(this.#scratch, 'dsh')
    this.workspace = join(this.#scratch, 'workspace')
    this.stateDir = join(this.home, 'task-control')
    this.pluginDir = pluginDir(this.home, profile)
    for (const folder of [this.home, this.workspace]) mkdirSync(folder, { recursive: true })
    if (stateDir && !existsSync(this.stateDir)) {
      mkdirSync(stateDir, { recursive: true })
      symlinkSync(stateDir, this.stateDir)
    }
    this.work = new Work(join(this.#scratch, 'work.jsonl'))
    this.model = model ?? (await startModel())
  }

  /** `changes` are options, and last for later restarts. A host that fails to start cleans up after itself. */
  async start(changes = {}) {
    if (!this.#scratch) await this.prepare()
    const { beforeBoot, ...options } = { ...this.#options, ...changes }
    this.#options = options
    try {
      await installProfile(this.version, this.home, options.profile, options.plugin)
      await beforeBoot?.(this)
      await this.#boot()
    } catch (error) {
      await this.close()
      throw error
    }
  }

  /** Waits for the exit. The folders stay, for `restart`. */
  async stop(signal = 'SIGTERM') {
    try {
      return await this.#dsh?.stop(signal)
    } finally {
      this.probe?.close()
    }
  }

  /** Stops the host if it runs, and boots it again on the same port. Takes `signal` and any options to change. */
  async restart({ signal, ...changes } = {}) {
    await this.stop(signal)
    await this.start({ port: this.url ? Number(new URL(this.url).port) : 0, ...changes })
  }

  async close() {
    try {
      // A clean shutdown also ends the commands that the host started.
      await this.stop()
    } finally {
      if (!this.#options.model) this.model?.close()
      if (!this.#options.home) rmSync(this.#scratch, { recursive: true, force: true, maxRetries: 3 })
    }
  }

  /** Runs `fn(ctx, ...args)` in the host process. It sees none of the test's variables; values travel as JSON. */
  evaluate(fn, ...args) {
    return this.probe.evaluate(fn, args)
  }

  service(method, ...args) {
    return this.evaluate((ctx, name, ...rest) => ctx.get('taskControl')[name](...rest), method, ...args)
  }

  /** Unloads or reloads the plugin's row in the running host. No file changes. */
  setPluginLoaded(isLoaded) {
    return this.evaluate(async (ctx, disabled) => {
      const entry = [...ctx.loader.entries()].find(({ options }) => options.id === 'task-control')
      const previous = entry.fiber
      await entry.update({ disabled })
      // DSH 0.2 does not wait for either change.
      await previous?.await()
      await entry.fiber?.await()
    }, !isLoaded)
  }

  /** A new session in a folder of its own, or a handle on an existing one, which is not loaded by this. */
  async session(existingId) {
    const cwdOf = (id) => join(this.workspace, id)
    if (existingId) return new Session(this, existingId, existsSync(cwdOf(existingId)) ? cwdOf(existingId) : undefined)

    const sessionId = `session-${randomUUID()}`
    mkdirSync(cwdOf(sessionId))
    await this.rpc(...this.dialect.createSession({ sessionId, cwd: pathOn(this.version, cwdOf(sessionId)) }))
    return new Session(this, sessionId, cwdOf(sessionId))
  }

  /** Starts `steps` in a new session. */
  async run(steps) {
    const script = this.model.script(steps)
    const session = await this.session()
    await session.prompt(script.prompt)
    return { session, script }
  }

  /** Lists a folder in the browser's sidebar. */
  addWorkspace(path) {
    return this.rpc(...this.dialect.createWorkspace({ path }))
  }

  /** Keeps DSH's first-run dialog from covering the page. */
  dismissWelcome() {
    return this.rpc(...this.dialect.dismissWelcome())
  }

  async #boot() {
    const { profile, permission, env, port = 0, args } = this.#options
    const isWeb = profile === 'web'
    const patchFile = await this.#connectProbe()
    const appArgs = isWeb ? ['--no-open', '--port', String(port), ...args] : args

    this.#earlierOutput = this.log()
    this.#dsh = await spawnDsh(this.version, ['--profile', profile, '--patch', patchFile, ...appArgs], {
      home: this.home,
      cwd: this.workspace,
      env: {
        DEEPSEEK_API_KEY: 'scripted',
        DEEPSEEK_BASE_URL: this.model.url,
        ...(permission !== 'default' && { DSH_PERMISSION_MODE: permission }),
        ...env,
      },
    })
    const { probe } = this
    const died = this.exited.then(({ code, signal }) => {
      probe.close()
      throw new Error(`DSH ${this.version} exited (${code ?? signal}) while booting:\n${this.log()}`)
    })
    const ready = Promise.all([isWeb && this.#dsh.printed(/(http:\/\/127\S+)\s/), probe.connected])
    const describe = () => `DSH to boot:\n${this.log()}`
    const [link] = await withDeadline(Promise.race([ready, died]), describe)
    if (!isWeb) return
    await this.evaluate((ctx) => ctx.loader.await())
    // Closing an idle connection races with a test reusing it, which then fails with "other side closed".
    await this.evaluate((ctx) => void (ctx.webServer.server.keepAliveTimeout = 0))
    await this.logIn(link[1])
  }

  /** Listens for the probe, and returns the patch file that loads it. */
  async #connectProbe() {
    const { rows, workTools } = this.#options
    const base = join(this.#scratch, unique('boot'))
    // Wine cannot reach a socket in our file system.
    this.probe = new ProbeLink(this.version === 'windows' ? { host: '127.0.0.1', port: 0 } : { path: `${base}.sock` })
    const config = { address: await this.probe.address, journalPath: pathOn(this.version, join(this.#scratch, 'work.jsonl')), workTools }
    this.firstSessionId = once(this.probe, 'agent').then(([{ sessionId }]) => sessionId)
    this.work.follow(this.probe)

    const probeRow = { id: 'test-probe', name: pathOn(this.version, join(import.meta.dirname, 'probe/plugin.mjs')), config }
    writeFileSync(`${base}.yml`, JSON.stringify([...this.dialect.rows, { insert: [probeRow] }, ...rows]))
    return pathOn(this.version, `${base}.yml`)
  }
}
