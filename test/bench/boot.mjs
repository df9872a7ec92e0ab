// Boot with 10,000 stored pauses, beside an empty state folder.
//
// The records are copies of the format's fixture, in the page cache. They name no DSH home, since the plugin deletes
// a record of this home whose session does not exist. Whole boots alternate between the folders, but vary by more
// than the targets. So those are judged on the plugin's own load: in a host that booted on the empty folder, it is
// unloaded, pointed at a folder, and loaded. Memory is the resident size after a garbage collection.
// The plugin reads the records when they are first asked for, so the first page poll and `list()` are timed too.
// `list()` counts the CPU time of the JavaScript thread. Before a later one, another host has stored a record.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { longestStall, poll, withHost } from './driving.mjs'
import { atMost, difference, MB, median, summary, timed } from './figures.mjs'

const RECORDS = 10_000
const BOOTS = 3
const LOADS_PER_BOOT = 5
const REST_MS = 1000
const FIXTURE = join(import.meta.dirname, '../fixtures/format-1/tasks/s-session-format-1.json')

export async function* boot({ version }) {
  const scratch = mkdtempSync(join(tmpdir(), 'dsh-bench-'))
  let samples
  try {
    const [full, empty] = [writeRecords(join(scratch, 'full'), RECORDS), writeRecords(join(scratch, 'empty'), 0)]
    samples = await withHost(version, {}, (host) => measure(host, { full, empty }))
  } finally {
    rmSync(scratch, { recursive: true })
  }

  function beside(name, unit) {
    const [full, empty] = [samples[`${name} full`], samples[`${name} empty`]]
    const extra = difference(full.map((value, at) => value - empty[at]), unit)
    return `${summary(full, unit)}; over empty: ${extra.text}`
  }
  yield { label: '10,000 records: whole boot', ours: beside('boot', 'ms') }
  yield { label: '… memory after it', ours: beside('memory', 'MB') }
  const met = median(samples['load full']) - median(samples['load empty']) <= 20
  yield { label: "… the plugin's own load", ours: beside('load', 'ms'), target: '20 ms more', met }
  yield { label: '… memory that its load adds', ...atMost(samples.loadMemory, 5, 'MB') }
  yield { label: '… first page poll, until answered', ours: summary(samples.firstPoll) }
  yield { label: '… until a poll counts them all', ours: summary(samples.wholePoll) }
  yield { label: '… longest stall meanwhile', ours: summary(samples.pollStall) }
  yield { label: '… memory that this adds', ours: summary(samples.pollMemory, 'MB') }
  yield { label: '… a later poll', ours: summary(samples.laterPoll) }
  yield { label: '… first `list()`', ours: summary(samples.firstList) }
  yield { label: '… a later `list()`', ...atMost(samples.laterList, 20) }
  yield { label: '… one straight after it', ours: summary(samples.nextList) }
}

const RECORD = JSON.stringify({ ...JSON.parse(readFileSync(FIXTURE, 'utf8')), home: undefined }, null, 2)

export function writeRecords(folder, count) {
  mkdirSync(join(folder, 'tasks'), { recursive: true })
  for (let at = 0; at < count; at++) writeRecord(folder, at)
  return folder
}

function writeRecord(folder, at) {
  const path = join(folder, 'tasks', `s-session-${at}.json`)
  writeFileSync(path, RECORD.replaceAll('session-format-1', `session-${at}`).replaceAll('subagent-1', `subagent-${at}`))
  return path
}

async function measure(host, folders) {
  const samples = {}
  const add = (name, value) => (samples[name] ??= []).push(value)
  for (let turn = 0; turn < BOOTS; turn++) {
    for (const [size, folder] of Object.entries(folders)) {
      await host.stop()
      add(`boot ${size}`, await timed(() => host.start({ env: { DSH_TASK_CONTROL_STATE_DIR: folder } })))
      add(`memory ${size}`, await host.evaluate(residentBytes) / MB)
    }
    add('loadMemory', await memoryAddedBy(host, () => reload(host, folders.full)))
    for (let load = 0; load < LOADS_PER_BOOT; load++) {
      for (const size of ['empty', 'full']) add(`load ${size}`, await reload(host, folders[size]))
    }

    const countsAll = async () => (await pollPage(host)) >= RECORDS
    async function openPage() {
      add('firstPoll', await timed(() => pollPage(host)))
      await poll(countsAll, 'a poll to count every record', 10)
    }
    const timeOpening = async () => add('wholePoll', await timed(openPage))
    add('pollMemory', await memoryAddedBy(host, async () => add('pollStall', await longestStall(host, timeOpening))))
    add('laterPoll', await timed(() => pollPage(host)))

    await reload(host, folders.full)
    add('firstList', (await host.evaluate(timeLists, RECORDS, 1))[0])
    await delay(REST_MS)
    const added = writeRecord(folders.full, RECORDS)
    const [later, next] = await host.evaluate(timeLists, RECORDS + 1, 2)
    add('laterList', later)
    add('nextList', next)
    rmSync(added)
  }
  return samples
}

/** Resolves with the time of the load. */
async function reload(host, folder) {
  await host.setPluginLoaded(false)
  await host.evaluate((_ctx, path) => (process.env.DSH_TASK_CONTROL_STATE_DIR = path), folder)
  return timed(() => host.setPluginLoaded(true))
}

/** Resolves with the count of tasks, listed or not. */
async function pollPage(host) {
  const { snapshot } = await host.route({ action: { op: 'poll' } })
  return snapshot.tasks.filter(({ parentId }) => !parentId).length + snapshot.moreTasks
}

async function memoryAddedBy(host, action) {
  const before = await host.evaluate(residentBytes)
  await action()
  return ((await host.evaluate(residentBytes)) - before) / MB
}

/** Runs in the host. Unlike a plain collection, this one also gives the freed pages back. */
function residentBytes() {
  process.getBuiltinModule('node:v8').setFlagsFromString('--expose-gc')
  process.getBuiltinModule('node:vm').runInNewContext('gc')({ type: 'major', flavor: 'last-resort' })
  return process.memoryUsage.rss()
}

/** Runs in the host. */
function timeLists(ctx, count, times) {
  return Array.from({ length: times }, () => {
    const began = process.threadCpuUsage()
    const states = ctx.get('taskControl').list()
    const { user, system } = process.threadCpuUsage(began)
    const tasks = states.filter(({ parentId }) => !parentId).length
    if (tasks < count) throw new Error(`Only ${tasks} tasks were listed`)
    return (user + system) / 1000
  })
}
