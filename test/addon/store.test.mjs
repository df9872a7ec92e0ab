import assert from 'node:assert/strict'
import { closeSync, mkdirSync, openSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { setTimeout } from 'node:timers/promises'
import { homes, start } from './support/stand-in.mjs'

const newHome = homes()
const isWindows = process.platform === 'win32'

function homeWith(name, content) {
  const home = newHome()
  mkdirSync(join(home, 'task-control/tasks'), { recursive: true })
  writeFileSync(join(home, 'task-control', name), content)
  return home
}

const FORMAT_1 = 'tasks/s-session-format-1.json'
const homeOfFormat1 = () => homeWith(FORMAT_1, readFileSync(join(import.meta.dirname, '../fixtures/format-1', FORMAT_1)))

const tasksIn = (host) => readdirSync(join(host.folder, 'tasks'))
const heldCommand = (host, id) => JSON.parse(host.service.state(id).deferredTools[0].arguments).command

describe('the addon: store', () => {
  it('keeps a pause for the next host, and removes its files with the task', async (t) => {
    const home = newHome()
    const first = start(t, home)
    await first.pauseBeforeCall('task', 'echo 你好')
    await first.close()

    const second = start(t, home)
    assert.equal(heldCommand(second, 'task'), 'echo 你好')
    await second.succeed('task', 'cancel')
    assert.deepEqual(tasksIn(second), [])
  })

  it("keeps a closed session's messages when the host stops in the middle of a command for it", async (t) => {
    const [id, home] = ['session-format-1', homeOfFormat1()]
    const first = start(t, home)
    await first.succeed(id, 'cancel')
    await first.close()

    const second = start(t, home)
    await Promise.all([second.command(id, 'pause after 5 steps'), second.close()])
    const { messages } = JSON.parse(readFileSync(join(second.folder, FORMAT_1), 'utf8'))
    assert.deepEqual(messages.map(({ text }) => text), ['Then tag it'])
  })

  it('gives each id a file of its own, whatever the file system folds or reserves', async (t) => {
    const ids = ['a', 'A', 'a.', 'a ', 'con', 'NUL', 'a:b', '..\\up', '../up', '\u00e9', 'e\u0301', 'x'.repeat(180)]
    ids.push('会话'.repeat(100))
    const home = newHome()
    const first = start(t, home)
    await Promise.all(ids.map((id) => first.pauseBeforeCall(id, id)))
    await first.close()
    assert.deepEqual(first.warnings, [])
    assert.deepEqual(readdirSync(first.folder), ['tasks'])

    const second = start(t, home)
    assert.equal(second.service.list().length, ids.length)
    for (const id of ids) assert.equal(heldCommand(second, id), id)
  })

  it('keeps its files private', { skip: isWindows && "they take the folder's access list" }, async (t) => {
    const host = start(t, newHome())
    await host.pauseBeforeCall('task')
    const modes = ['.', 'tasks/s-task.json'].map((name) => statSync(join(host.folder, name)).mode & 0o777)
    assert.deepEqual(modes, [0o700, 0o600])
  })

  it('opens a record of format 1', (t) => {
    const host = start(t, homeOfFormat1())
    assert.equal(heldCommand(host, 'session-format-1'), 'npm publish')
  })

  it('sets a damaged record aside, and keeps its task paused', async (t) => {
    const host = start(t, homeWith('tasks/s-task.json', '{"version":'))
    assert.equal(host.service.state('task').pause.cause, 'unreadableRecord')
    await host.succeed('task', 'cancel')
    const aside = tasksIn(host).find((name) => name.includes('unreadable'))
    assert.equal(readFileSync(join(host.folder, 'tasks', aside), 'utf8'), '{"version":')
  })

  it('replaces a record that another program has open for a moment', async (t) => {
    const host = start(t, newHome())
    await host.pauseBeforeCall('task')
    const path = join(host.folder, 'tasks/s-task.json')
    // libuv's flag for sharing nothing, as a virus scanner may.
    const scanner = openSync(path, isWindows ? 0x1000_0000 : 'r')
    await Promise.all([host.succeed('task', 'pause after 7 steps'), setTimeout(20).then(() => closeSync(scanner))])
    assert.equal(JSON.parse(readFileSync(path, 'utf8')).limits.steps, 7)
    assert.deepEqual(host.warnings, [])
  })

  it('still pauses where nothing can be written, and says so', async (t) => {
    const home = newHome()
    writeFileSync(join(home, 'task-control'), 'a file in place of the folder')
    const host = start(t, home)
    await host.pauseBeforeCall('task')
    const { phase, problems } = host.service.state('task')
    assert.equal(phase, 'paused')
    assert.match(problems.join(), /will not survive a restart/)
  })

  const typed = '\ufeff{\r\n  defaultMode: "force", // 注释\r\n  templates: { cutOff: "继续 🙂" },\r\n}\r\n'
  for (const [encoding, bytes] of Object.entries({
    'UTF-8': Buffer.from(typed),
    'UTF-16LE': Buffer.from(typed, 'utf16le'),
    'UTF-16BE': Buffer.from(typed, 'utf16le').swap16(),
  })) {
    it(`changes settings that were saved as ${encoding} with a byte order mark`, async (t) => {
      const host = start(t, homeWith('settings.json', bytes))
      assert.ok((await host.route({ op: 'settings', changes: { safeReasoning: 'stop' } })).reply.ok)
      const { defaultMode, safeReasoning, templates } = JSON.parse(readFileSync(join(host.folder, 'settings.json')))
      assert.deepEqual([defaultMode, safeReasoning, templates.cutOff], ['force', 'stop', '继续 🙂'])
    })
  }
})
