// The cost of one gate: `Link.gate` on the built addon, with no host. That is JSON.stringify and the native call.
//
// An agent goes through the five gates and two events of a step with one call, so each gate does its real work.
// A sample is the mean over the gates of 1,000 steps, clock reads included. The first sample is a warm-up.
import { mkdtempSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { stagedPackage } from '../../scripts/lib/paths.ts'
import { atMost } from './figures.mjs'
import { LIMITS } from './never-paused.mjs'

const AGENT = 'session-00000000-0000-4000-8000-000000000000'
const STEPS = 1000
const SAMPLES = 30
const GATES_PER_STEP = 5

export async function* gate() {
  yield { label: 'One gate', ...atMost(await measure(), 5, 'µs') }
  yield { label: '… with a budget and 20 breakpoints', ...atMost(await measure({ limits: LIMITS }), 5, 'µs') }
}

async function measure({ limits = [] } = {}) {
  // Imported late, so that a fault in them costs this row only.
  const { perform } = await import('../../host/effects.ts')
  const [{ Link }, { platform }] = await Promise.all([import('../../host/link.ts'), import('../../host/addon.ts')])
  const addon = createRequire(import.meta.url)(join(stagedPackage, 'dist/addon', `${platform()}.node`))
  const home = mkdtempSync(join(tmpdir(), 'dsh-bench-'))
  const link = new Link(standInContext(), addon, { home, config: null }, perform)
  try {
    link.tell(AGENT, { loaded: { parent: null, inbox: [] } })
    link.tell(AGENT, { running: { owner: null } })
    link.tell(AGENT, 'turnStarted')
    for (const limit of limits) await pauseCommand(link, limit)
    return Array.from({ length: SAMPLES + 1 }, () => sample(link)).slice(1)
  } finally {
    await link.background.save()
    link.release()
    rmSync(home, { recursive: true })
  }
}

function standInContext() {
  // The link logs what the addon refuses and lets the agent pass, which would be timed as a gate.
  function warn(_format, text) {
    throw new Error(text)
  }
  const tools = { schemas: () => [{ name: 'work' }] }
  const get = (service) => (service === 'tools' ? tools : undefined)
  return { logger: { warn }, agents: new Map([[AGENT, { id: AGENT }]]), get }
}

async function pauseCommand(link, rawInput) {
  const { handler } = link.core.registerCommand({ register: (definition) => definition }, 'pause')
  const { kind, text } = await handler({ agent: { id: AGENT }, rawInput })
  if (kind !== 'success') throw new Error(`/pause ${rawInput} was refused: ${text}`)
}

function sample(link) {
  let totalMs = 0
  function pass(at) {
    const began = performance.now()
    const verdict = link.gate(AGENT, at)
    totalMs += performance.now() - began
    if (verdict.kind !== 'pass') throw new Error(`The gate ${JSON.stringify(at)} did not let the agent pass`)
  }
  for (let step = 0; step < STEPS; step++) {
    const callId = `call_${step}`
    pass('step')
    pass('request')
    const calls = [{ callId, name: 'work', arguments: '{"key":"one part of the task"}' }]
    link.tell(AGENT, { replied: { calls, tokens: { input: 100, cacheWrite: 0, output: 10 } } })
    pass({ admit: { callId } })
    pass({ start: { callId } })
    pass({ end: { callId, failed: false, timedOut: false } })
    link.tell(AGENT, { resultLogged: { callId } })
  }
  return (totalMs * 1000) / (STEPS * GATES_PER_STEP)
}
