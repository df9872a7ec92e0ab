// Freeze, force and cancel reach all that is the task's own, gently, and nothing else.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdtempSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import {
  allEnded,
  bash,
  created,
  eachHost,
  endLoops,
  finished,
  freezeThawAndKill,
  giveItAChance,
  goesOn,
  has,
  isIdle,
  isPaused,
  killAllIn,
  loop,
  nohupLoop,
  pauseNow,
  poll,
  runCommands,
  sendMessage,
  standsStill,
  statesIn,
  subagent,
  subagentsOf,
  toolResults,
} from '../support/index.mjs'

const STOPPING = ['/pause freeze', '/pause force', '/cancel']
const LONG_CALL = bash('touch ready; sleep 300')

const running = (t, host, ...rest) => runCommands(host, (end) => t.after(end), ...rest)

function sharedServers(host) {
  /** A tmux server on a socket of its own, for a task to start. No command of that task has the word tmux. */
  function tmuxServer(t) {
    const folder = mkdtempSync(join(host.workspace, 'shared-'))
    t.after(() => killAllIn(folder))
    const socket = join(folder, 'socket')
    writeFileSync(join(folder, 'start'), `cd ${folder}; tmux -S ${socket} -f /dev/null new-session -d 'sleep 300'`)
    const tmux = (...words) => execFileSync('tmux', ['-S', socket, ...words], { cwd: folder, encoding: 'utf8' })
    return {
      folder,
      start: `bash ${folder}/start`,
      pid: () => Number(tmux('display-message', '-p', '#{pid}')),
      openWindow: (name) => tmux('new-window', '-d', '-c', folder, 'bash', '-c', loop(name)),
      windowCall: (name) => bash(`tmux -S ${socket} new-window -d -c ${folder} bash -c '${loop(name)}'`),
    }
  }

  for (const command of STOPPING) {
    it(`${command} leaves alone, and names, a server that the call started, with others' work in it`, async (t) => {
      const server = tmuxServer(t)
      const { session, cwd } = await running(t, host, [bash(`${server.start}; touch ready; sleep 300`)], 'ready')
      const pid = server.pid()
      server.openWindow('user')
      await finished(await running(t, host, [server.windowCall('other-task')]), 1)
      for (const name of ['user', 'other-task']) await goesOn(server.folder, name)

      const reply = await pauseNow(session, command)
      if (command === '/pause freeze') assert.equal(statesIn(cwd), 'T')
      else await allEnded(cwd)
      assert.match(statesIn(server.folder), /^[RSD]+$/)
      for (const name of ['user', 'other-task']) await goesOn(server.folder, name)
      assert.match(reply, /tmux/)
      const { leftAlone } = await session.state()
      assert.deepEqual(leftAlone.map((left) => left.pid), [pid])
      assert.match(leftAlone[0].label, /tmux/)

      await session.command('/cancel')
      await allEnded(cwd)
      await goesOn(server.folder, 'user')
    })
  }

  it("an earlier call's server is no job of the task: neither a freeze nor /jobs kill all touches it", async (t) => {
    const server = tmuxServer(t)
    const { session } = await running(t, host, [bash(server.start), LONG_CALL], 'ready')
    const pid = server.pid()
    server.openWindow('user')
    await pauseNow(session, '/pause freeze')
    await goesOn(server.folder, 'user')
    await session.command('/jobs kill all')
    await goesOn(server.folder, 'user')
    const { jobs, leftAlone } = await session.state()
    assert.deepEqual([jobs, leftAlone?.map((left) => left.pid)], [[], [pid]])
    await session.command('/cancel')
  })

  it("a server that stays in its call is the task's own", async (t) => {
    const serve = `require('net').createServer().listen('socket', () => require('fs').writeFileSync('ready', ''))`
    const { session, cwd } = await running(t, host, [bash(`${process.execPath} -e "${serve}" & wait`)], 'ready')
    await pauseNow(session, '/pause freeze')
    assert.equal(statesIn(cwd), 'T')
    assert.deepEqual((await session.state()).leftAlone, [])
    await session.command('/cancel')
    await allEnded(cwd)
  })
}

function cleaningUp(host) {
  const TRAP = `trap "sleep 1 && touch cleaned; exit" TERM; touch ready; sleep 300 & wait`
  const COMMANDS = {
    'a command': TRAP,
    'a descendant in its own process group': `set -m; bash -c '${TRAP}' & wait`,
    'a descendant in its own session': `setsid bash -c '${TRAP}' & wait`,
  }

  it("DSH's own Stop lets a command's TERM trap finish", async (t) => {
    const { session, cwd } = await running(t, host, [bash(TRAP)], 'ready')
    await session.stop()
    await allEnded(cwd)
    assert.ok(has(cwd, 'cleaned'))
  })

  for (const [what, script] of Object.entries(COMMANDS)) {
    for (const lines of ['/pause force', '/cancel'].flatMap((kill) => [[kill], ['/pause freeze', kill]])) {
      it(`${lines.join(', then ')} lets the TERM trap of ${what} finish`, async (t) => {
        const { session, cwd } = await running(t, host, [bash(script)], 'ready')
        t.after(() => session.command('/cancel'))
        for (const line of lines) await pauseNow(session, line)
        await allEnded(cwd)
        assert.ok(has(cwd, 'cleaned'), 'the trap was cut short')
      })
    }
  }

  it('a force pause lands only when the trap has finished', async (t) => {
    const { session, cwd } = await running(t, host, [bash(COMMANDS['a descendant in its own session'])], 'ready')
    await session.command('/pause force')
    await session.until(isPaused)
    assert.deepEqual([has(cwd, 'cleaned'), statesIn(cwd)], [true, ''])
    await session.command('/cancel')
  })
}

function leftovers(host) {
  /** A task in its second call, whose first has left a loop running. */
  const withLeftover = (t, later = LONG_CALL) => running(t, host, [bash(nohupLoop()), later], 'count', 'ready')

  it('a freeze during a later call stops it, and resume continues it', async (t) => {
    const { session, cwd } = await withLeftover(t)
    await pauseNow(session, '/pause freeze')
    await standsStill(host, cwd)
    const { jobs, pause } = await session.state()
    assert.deepEqual([jobs.map(({ leftover, frozen }) => [leftover, frozen]), pause.safeToClose], [[[true, true]], true])
    await session.command('/resume')
    await goesOn(cwd)
    await session.command('/cancel')
  })

  it("a freeze reaches a subagent's, and not another task's", async (t) => {
    const other = await withLeftover(t)
    const child = host.model.script([{ calls: [bash(nohupLoop())] }, { calls: [LONG_CALL] }])
    const { session, cwd } = await running(t, host, [subagent(child)], 'count', 'ready')
    await pauseNow(session, '/pause freeze')
    await standsStill(host, cwd)
    await goesOn(other.cwd)
    await session.command('/cancel')
    await other.session.command('/cancel')
  })

  it('a pause that leaves it running names it, and is not safe to close until it ends', async (t) => {
    const { session, cwd } = await withLeftover(t)
    const reply = await pauseNow(session, '/pause force')
    await goesOn(cwd)
    const { jobs, pause } = await session.state()
    assert.equal(pause.safeToClose, false)
    assert.match(reply, /Still running/)
    assert.deepEqual(jobs.map(({ leftover, frozen }) => [leftover, frozen]), [[true, false]])
    assert.match(jobs[0].id, /^left-/)
    assert.match(jobs[0].label, /echo >> count/)

    endLoops(cwd)
    await session.until((state) => state.jobs.length === 0 && state.pause.safeToClose)
    await session.command('/cancel')
  })

  it('cancel keeps it running, also after a freeze', async (t) => {
    const { session, cwd } = await withLeftover(t)
    await pauseNow(session, '/pause freeze')
    const { text } = await session.command('/cancel')
    await session.until(isIdle)
    await goesOn(cwd)
    assert.match(text, /Still running/)
    assert.deepEqual((await session.state()).jobs.map(({ frozen }) => frozen), [false])
  })

  it('/jobs lists, freezes, thaws and kills it when the task has ended', async (t) => {
    const task = await withLeftover(t, bash('touch ready'))
    const { session } = task
    await finished(task, 2)
    const { text } = await session.command('/jobs')
    assert.match(text, /^left-.*echo >> count/)
    const [{ id }] = (await session.state()).jobs
    await freezeThawAndKill(host, session, id)
  })
}

function messagesWhileFrozen(host) {
  const BUILD = bash(`${loop()}; touch built; echo $((6 * 7)) files`)
  const hasOutput = ({ text }) => text.includes('42 files')

  it('the command finishes, and the next request has its result and then the message', async (t) => {
    const { session, script, cwd } = await running(t, host, [BUILD], 'count')
    await pauseNow(session, '/pause freeze')
    const instead = await sendMessage(host, session)
    await giveItAChance(host)
    assert.equal(instead.requests.length, 0, 'the message did not wait for the command')
    await goesOn(cwd)
    endLoops(cwd)
    const request = await finished({ session, script: instead }, 0)
    const [result] = toolResults(request)
    assert.deepEqual([hasOutput(result), result.isError, script.requests.length], [true, false, 1])
    const after = request.messages.slice(request.messages.indexOf(result))
    assert.equal(after.filter(({ text }) => text.includes(instead.prompt)).length, 1)
  })

  it('the calls that were held behind the command are skipped', async (t) => {
    const task = await host.run([{ calls: [BUILD, bash('touch ran')] }])
    const { cwd } = task.session
    t.after(() => killAllIn(cwd))
    await created(cwd, 'count')
    await pauseNow(task.session, '/pause freeze')
    endLoops(cwd)
    const request = await finished({ ...task, script: await sendMessage(host, task.session) }, 0)
    assert.deepEqual([toolResults(request).map(hasOutput), has(cwd, 'ran')], [[true, false], false])
  })

  it("a subagent's command finishes too", async (t) => {
    const child = host.model.script([{ calls: [BUILD] }])
    const { session, cwd } = await running(t, host, [subagent(child)], 'count')
    await pauseNow(session, '/pause freeze')
    const [{ sessionId: childId }] = await subagentsOf(host, session.id)
    await host.evaluate((ctx, id) => {
      globalThis.childResults = []
      ctx.on('session/event', (its, { type, data }) => {
        if (its.id === id && type === 'tool/result') globalThis.childResults.push(JSON.stringify(data))
      })
    }, childId)
    const instead = await sendMessage(host, session)
    await giveItAChance(host)
    if (host.can.waitForSubagent) assert.equal(instead.requests.length, 0, 'the message did not wait for the command')
    await goesOn(cwd)
    endLoops(cwd)
    await finished({ session, script: instead }, 0)
    assert.ok(has(cwd, 'built'))
    // The message ends a foreground subagent, which therefore sends no further request.
    const logged = async () => (await host.evaluate(() => globalThis.childResults)).some((text) => hasOutput({ text }))
    await poll(logged, "the command's result in the subagent's log", 20)
  })
}

eachHost("a task's own processes", (host) => {
  describe('a shared server', () => sharedServers(host))
  describe('cleaning up after TERM', () => cleaningUp(host))
  describe('what an earlier call left running', () => leftovers(host))
  describe('a message to a frozen task', () => messagesWhileFrozen(host))
})
