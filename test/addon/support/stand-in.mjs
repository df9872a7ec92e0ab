// Plays DSH's part for a built addon, on any platform that has Node. ADDON_DIR names the addon's folder.
import assert from 'node:assert/strict'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { after } from 'node:test'
import { loadAddon } from '../../../host/addon.ts'
import { perform } from '../../../host/effects.ts'
import { Link } from '../../../host/link.ts'
import { newListing } from '../../../host/listing.ts'
import { stagedPackage } from '../../../scripts/lib/paths.ts'
import { Changes } from '../../support/waiting.mjs'

export const addon = loadAddon(resolve(process.env.ADDON_DIR ?? join(stagedPackage, 'dist/addon')))

export const PASS = { kind: 'pass' }

export class StandIn {
  warnings = []
  agents = new Map()
  #changes = new Changes()

  constructor(home, config = { language: 'en' }) {
    const warn = (_format, text) => this.warnings.push(text)
    const logger = { warn, error: warn, info() {} }
    const context = { logger, agents: this.agents, get: () => undefined }
    this.link = new Link(context, addon, { home, config }, perform)
    const provide = (_name, service) => (this.service = service)
    this.link.core.provide({ provide }, this.link.subscribers.subscribe, newListing())
    this.service.subscribe(() => this.#changes.changed())
    this.folder = join(home, 'task-control')
  }

  /** Runs what follows `/task-control`, and resolves with `{ kind, text }`. */
  command(id, rawInput) {
    const { handler } = this.link.core.registerCommand({ register: (definition) => definition }, 'task-control')
    return handler({ agent: { id }, rawInput })
  }

  async succeed(id, input) {
    const { kind, text } = await this.command(id, input)
    assert.equal(kind, 'success', text)
    return text
  }

  route(action) {
    return this.link.core.route(JSON.stringify({ action }))
  }

  until(id, isWanted) {
    const state = () => this.service.state(id)
    return this.#changes.until(
      () => isWanted(state()),
      () => `${isWanted}, with ${JSON.stringify(state())}`,
    )
  }

  /** Throws on an event that the addon cannot read, where the link would only log it. */
  tell(id, event) {
    this.link.core.tell(id, JSON.stringify(event))
  }

  open(id) {
    this.tell(id, { loaded: { parent: null, inbox: [] } })
  }

  /** Brings a task to where the model is answering. */
  startTurn(id) {
    this.open(id)
    for (const event of [{ running: { owner: null } }, 'turnStarted']) this.tell(id, event)
    for (const gate of ['step', 'request']) assert.deepEqual(this.link.gate(id, gate), PASS)
  }

  /** The model answers with one call. Returns the verdict of its first gate. */
  call(id, command = 'npm publish') {
    const calls = [{ callId: 'call', name: 'bash', arguments: JSON.stringify({ command }) }]
    this.tell(id, { replied: { calls, tokens: { input: 9, cacheWrite: 0, output: 1 } } })
    return this.link.gate(id, { admit: { callId: 'call' } })
  }

  /** A new task, paused on disk with its call held at the gate that is returned. */
  async pauseBeforeCall(id, command) {
    this.startTurn(id)
    assert.ok(this.service.pause(id).ok)
    const gate = this.call(id, command)
    await this.service.whenPaused(id)
    return { gate }
  }

  /** A new task whose call is about to run a command. Returns the mark for that. */
  startCommand(id) {
    this.startTurn(id)
    assert.deepEqual(this.call(id), PASS)
    assert.deepEqual(this.link.gate(id, { start: { callId: 'call' } }), PASS)
    return this.link.core.spawn(id, JSON.stringify({ callId: 'call', timeoutMs: null, graceMs: 300 }))
  }

  async close() {
    this.link.core.close(true)
    await this.link.core.whenSignalled()
    await this.link.background.save()
    this.link.release()
  }
}

/** Returns a maker of empty homes, whose names have what is hard for a file system. They go when the file ends. */
export function homes() {
  const scratch = mkdtempSync(join(tmpdir(), 'dsh-addon-'))
  after(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }))
  return () => mkdtempSync(join(scratch, '主目录 é-'))
}

export function start(t, home, config) {
  const host = new StandIn(home, config)
  t.after(() => host.close())
  return host
}
