// The state folder: settings, records of others, damage, and a second host.
import assert from 'node:assert/strict'
import {
  cpSync,
  existsSync,
  globSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { it } from 'node:test'
import {
  eachHost,
  finished,
  forgotten,
  giveItAChance,
  inCall,
  isIdle,
  isPaused,
  KILLED,
  pausedBetweenSteps,
  pausedWithHeld,
  pauseNow,
  recordPath,
  snapshotWhere,
  startHost,
} from '../support/index.mjs'

const snapshotOf = async (host) => (await host.route({ action: { op: 'poll' } })).snapshot

const sessionFolder = (host, { id }) => globSync(join(host.home, 'sessions/*', id))[0]

/** Changes the state folder while the plugin is off. */
async function whileOff(host, change) {
  await host.setPluginLoaded(false)
  if (!existsSync(host.stateDir)) mkdirSync(host.stateDir)
  await change()
  await host.setPluginLoaded(true)
}

eachHost('the state folder', { rows: [{ id: 'task-control', config: { safeReasoning: 'stop' } }] }, (host) => {
  const settingsFile = () => join(host.stateDir, 'settings.json')
  const change = (changes) => host.route({ action: { op: 'settings', changes } })

  it("the row's config gives defaults, and a changed setting applies at once and is kept", async () => {
    assert.deepEqual((await snapshotOf(host)).settings, {
      ...(await snapshotOf(host)).settings,
      defaultMode: 'safe',
      safeReasoning: 'stop',
    })
    assert.equal((await change({ defaultMode: 'force' })).reply.ok, true)
    assert.deepEqual(JSON.parse(readFileSync(settingsFile(), 'utf8')), { version: 1, defaultMode: 'force' })
    const { session, call } = await inCall(host)
    await pauseNow(session, '/pause')
    assert.deepEqual(host.work.runs(call.key), KILLED)
    await session.command('/cancel')
  })

  it('settings.json works as people edit it; a wrong value is named, and the file is not overwritten', async () => {
    await whileOff(host, () =>
      writeFileSync(
        settingsFile(),
        '\uFEFF{\r\n  "DefaultMode": "SAFE", // mine\r\n  "safeReasoning": "Wait",\r\n}\r\n',
      ),
    )
    assert.equal((await snapshotOf(host)).settings.safeReasoning, 'wait')

    const wrong = '{ "defaultMode": "frce" }'
    writeFileSync(settingsFile(), wrong)
    const { settingsProblems, settings } = await snapshotWhere(host, (snapshot) => snapshot.settingsProblems.length > 0)
    assert.match(settingsProblems[0], /settings\.json: defaultMode cannot be "frce"; it takes safe, freeze, force/)
    assert.equal(settings.defaultMode, 'safe')
    assert.match((await (await host.session()).command('/task-control')).text, /"frce"/)
    assert.match((await change({ safeReasoning: 'wait' })).reply.error, /not saved[^]*"frce"/)
    assert.equal(readFileSync(settingsFile(), 'utf8'), wrong)
    await whileOff(host, () => writeFileSync(settingsFile(), '{ "safeReasoning": "wait" }'))
  })

  it('a session named "settings" has a file of its own', async () => {
    const before = readFileSync(settingsFile(), 'utf8')
    await host.rpc(...host.dialect.createSession({ sessionId: 'settings', cwd: host.workspace }))
    const session = await host.session('settings')
    const script = host.model.script([{ text: 'never finished', stall: 'middle' }])
    await session.prompt(script.prompt)
    await script.requested(0)
    assert.match(await pauseNow(session, '/pause stop'), /^Paused/)
    assert.ok(existsSync(recordPath(host, 'settings')))
    await session.command('/cancel')
    assert.equal(readFileSync(settingsFile(), 'utf8'), before)
  })

  it("the JavaScript plugin's paused record is taken over", async () => {
    const { session, script, call } = await inCall(host)
    await session.stop()
    await session.idle()
    const legacy = JSON.parse(
      readFileSync(new URL('../fixtures/javascript-plugin/session-forced.json', import.meta.url), 'utf8'),
    )
    const interruptedTool = { name: 'work', arguments: JSON.stringify(call.arguments), callId: script.callId(0) }
    const record = { ...legacy, sessionId: session.id, interruptedTool, updatedAt: Date.now() }
    await host.stop()
    writeFileSync(join(host.stateDir, `${session.id}.json`), JSON.stringify(record))
    await host.restart()

    const state = await session.state()
    assert.deepEqual([state.status, state.paused, state.forced], ['offline', true, true])
    assert.deepEqual([state.interruptedTool, state.resumeContent], [interruptedTool, legacy.resumeContent])
    assert.equal((await session.command('/resume')).kind, 'error')
    await session.command('/resume confirm skip')
    assert.match(
      (await finished({ session, script }, 1)).messages.map(({ text }) => text).join(),
      /outcome is unknown\. The user chose to skip/,
    )
    await forgotten(host, session.id)
  })

  it('a truncated record is set aside, the user is told, and its task stays paused', async () => {
    const task = await pausedWithHeld(host)
    const path = recordPath(host, task.session.id)
    let truncated
    await whileOff(host, () => writeFileSync(path, (truncated = readFileSync(path, 'utf8').slice(0, 80))))
    const { problems, pause } = await task.session.until((state) => state.pause?.safeToClose)
    assert.equal(pause.cause, 'unreadableRecord')
    assert.equal(readFileSync(problems[0].match(/set aside as (.*)\.$/)[1], 'utf8'), truncated)
    assert.match((await task.session.command('/task-control')).text, /^Paused[^]*could not be read/)
    await task.session.command('/resume')
    await finished(task, 1)
  })

  it('a record of a newer format is left as it is', async () => {
    const task = await pausedBetweenSteps(host)
    const [path, newer] = [recordPath(host, task.session.id), '{ "version": 99, "anything": true }']
    await whileOff(host, () => writeFileSync(path, newer))
    assert.match((await task.session.command('/task-control')).text, /^Paused[^]*newer dsh-task-control/)
    await task.session.command('/resume')
    await finished(task, 1)
    assert.equal(readFileSync(path, 'utf8'), newer)
    rmSync(path)
  })

  it('with a folder that cannot be written, the pause holds and says that it will not survive', async () => {
    // A file in the folder's place stops root too.
    await whileOff(host, () => {
      renameSync(host.stateDir, `${host.stateDir}.away`)
      writeFileSync(host.stateDir, '')
    })
    const task = await inCall(host)
    assert.match((await task.session.command('/pause')).text, /^Pausing[^]*will not survive a restart/)
    host.work.release(task.call.key)
    assert.equal((await task.session.until(isPaused)).pause.safeToClose, false)
    await giveItAChance(host)
    assert.equal(task.script.requests.length, 1)
    assert.equal((await task.session.command('/resume')).text, 'Resumed.')
    await finished(task, 1)
    await whileOff(host, () => {
      rmSync(host.stateDir)
      renameSync(`${host.stateDir}.away`, host.stateDir)
    })
  })

  it("a second host cannot take a held task, and removes no other home's record", async (t) => {
    const task = await pausedBetweenSteps(host)
    const deleted = await pausedBetweenSteps(host)
    const other = await startHost(host.version, { env: { DSH_TASK_CONTROL_STATE_DIR: host.stateDir } })
    t.after(() => other.close())
    assert.equal((await other.service('state', task.session.id)).paused, true)
    for (const method of ['resume', 'cancel'])
      assert.match((await other.service(method, task.session.id)).error, /Another DSH process/)

    await host.stop('SIGKILL')
    assert.deepEqual(await other.service('list'), [])
    assert.match(
      (await other.route({ action: { op: 'resume', target: { sessionId: task.session.id } } })).reply.error,
      /could not open the session/,
    )
    rmSync(sessionFolder(host, deleted.session), { recursive: true })
    await giveItAChance(other)
    assert.ok(existsSync(recordPath(host, deleted.session.id)))

    await host.restart()
    await host.service('list')
    await deleted.session.until(isIdle)
    await task.session.command('/resume')
    await finished(task, 1)
    await forgotten(host, deleted.session.id)
  })

  it('the record of a session that this DSH cannot read is kept, and that of a deleted one is removed', async () => {
    const [unreadable, deleted] = [await pausedBetweenSteps(host), await pausedBetweenSteps(host)]
    await host.stop()
    const folder = sessionFolder(host, unreadable.session)
    // A later version names its logs differently.
    const logs = readdirSync(folder).map((name) => [join(folder, name), join(folder, `later-${name}`)])
    for (const [name, later] of logs) renameSync(name, later)
    rmSync(sessionFolder(host, deleted.session), { recursive: true })
    await host.restart()
    await host.service('list')
    await forgotten(host, deleted.session.id)
    assert.equal((await unreadable.session.state()).paused, true)

    for (const [name, later] of logs) renameSync(later, name)
    await unreadable.session.command('/resume')
    await finished(unreadable, 1)
  })

  it('the frozen record of format 1 opens whole', async () => {
    const path = recordPath(host, 'session-format-1')
    mkdirSync(dirname(path), { recursive: true })
    cpSync(new URL('../fixtures/format-1/tasks/s-session-format-1.json', import.meta.url), path)
    const { paused, interruptedTool, deferredTools, waitingMessages } = await host.service('state', 'session-format-1')
    assert.deepEqual(
      [paused, interruptedTool.callId, deferredTools[0].callId, waitingMessages],
      [true, 'call-child', 'call-held', 2],
    )
  })
})
