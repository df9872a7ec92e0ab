// Starting tasks in worktrees.
import assert from 'node:assert/strict'
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { it } from 'node:test'
import {
  bash,
  bashNeedingApproval,
  changeSettings,
  created,
  eachHost,
  ended,
  finished,
  followUps,
  git,
  inRepository,
  isPaused,
  makeRepository,
  startedTask,
  startHost,
  subagent,
  suggesting,
  toolResults,
  work,
} from '../support/index.mjs'

const branches = (folder) => git(folder, 'for-each-ref', '--format=%(refname:short)').split('\n')

eachHost('follow-ups', { permission: 'default' }, (host) => {
  const startedFrom = async (session) => (await followUps(host, session.id)).view.started

  /** Starts `steps` with `/tasks new`. */
  async function startFrom(session, steps) {
    const script = host.model.script(steps)
    const reply = await session.command(`/tasks new ${script.prompt}`)
    assert.equal(reply.kind, 'success', reply.text)
    return { script, reply, child: await host.session((await startedFrom(session)).at(-1)) }
  }

  /** Leaves the session after a turn, with a suggestion for each branch name. Each writes a file of its number. */
  async function withSuggestions(...names) {
    const { session, script } = await inRepository(host, [{ text: 'The parser is done.' }])
    const scripts = names.map((_, at) => host.model.script([{ calls: [bash(`touch ${at}`)] }, { text: `Made ${at}.` }]))
    const tasks = names.map((branch, at) => ({ title: `Task ${at}`, prompt: scripts[at].prompt, branch }))
    host.model.suggestions(script, [suggesting(...tasks), suggesting(...tasks)])
    await session.prompt(script.prompt)
    await finished({ session, script }, 0)
    await session.command('/tasks')
    return { session, scripts }
  }

  it('start-all runs each task once, in a worktree of its own, whatever the model called its branch', async () => {
    const { session, scripts } = await withSuggestions('../../../escape', '--orphan=x', 'task/Escape')
    await Promise.all(
      ['/tasks start-all', '/tasks start 1 1', '/tasks start-all 1'].map((line) => session.command(line)),
    )
    assert.match((await session.command('/tasks start 1 2')).text, /"Task 1" has been started already/)

    const runs = await Promise.all((await startedFrom(session)).map((id) => ended(host, id)))
    const names = ['task/escape', 'task/orphan-x', 'task/escape-2']
    assert.deepEqual(
      runs.map(({ parentId, worktree, evidence }) => [parentId, worktree.path, evidence.answer, evidence.files]),
      names.map((name, at) => [
        session.id,
        join(session.cwd, '.agents/worktrees', name),
        `Made ${at}.`,
        [{ path: `${at}`, change: 'added' }],
      ]),
    )
    assert.deepEqual(branches(session.cwd), ['main', ...names.toSorted()])
    assert.equal(git(session.cwd, 'status', '--porcelain'), '')
    assert.deepEqual(
      scripts.map(({ requests }) => requests.length),
      [2, 2, 2],
    )
    const background = scripts[0].requests[0].messages.find(({ text }) => text.startsWith('[task-control]'))
    assert.match(background.text, /on the branch task\/escape\.[^]*Agent: The parser is done\./)
    assert.match((await session.command('/tasks list')).text, /Task 1 · completed · task\/orphan-x/)
  })

  it('a started task has its own pause, and the same words do not start it twice', async () => {
    const { session } = await inRepository(host)
    const call = work({ hold: true })
    const { script, child } = await startFrom(session, [{ calls: [call] }])
    await host.work.started(call.key)
    assert.match((await session.command(`/tasks new ${script.prompt}`)).text, /started already/)
    assert.equal((await session.state()).phase, 'idle')

    await child.command('/pause force')
    await child.until(isPaused)
    const { reply, view } = await startedTask(host, child.id, 'removeWorktree')
    assert.deepEqual([/runs, is paused/.test(reply.error), view], [true, null])
    assert.equal((await startedTask(host, child.id)).view.evidence, null)
    await child.command('/cancel')
    assert.equal((await ended(host, child.id)).evidence.ending, 'stopped')
    assert.deepEqual(await startedFrom(session), [child.id])
  })

  it('a started suggestion that the model suggests again does not start again', async () => {
    const { session, scripts } = await withSuggestions('one', 'two')
    await session.command('/tasks start 1 1')
    await session.command('/tasks')
    await session.command('/tasks start-all')
    await Promise.all((await startedFrom(session)).map((id) => ended(host, id)))
    assert.deepEqual([scripts[0].requests.length, branches(session.cwd)], [2, ['main', 'task/one', 'task/two']])
  })

  it('a task started from a paused parent knows of the open turn, and runs while the parent stays paused', async () => {
    const call = work({ hold: true })
    const { session, script: parent } = await inRepository(host, [{ text: 'The lexer is broken too.', calls: [call] }])
    await session.prompt(parent.prompt)
    await host.work.started(call.key)
    await session.command('/pause force')
    await session.until(isPaused)
    const { script, child } = await startFrom(session)
    await ended(host, child.id)
    assert.match(JSON.stringify(script.requests[0].messages), /Agent: The lexer is broken too\./)
    assert.ok(isPaused(await session.state()))
    await session.command('/cancel')
  })

  it('a task that is cancelled before its first answer has evidence', async () => {
    const { session } = await inRepository(host)
    const { script, child } = await startFrom(session, [{ stall: 'start' }])
    await script.requested(0)
    await child.command('/cancel')
    assert.equal((await ended(host, child.id)).evidence.ending, 'stopped')
  })

  for (const [situation, reach] of Object.entries({
    async 'in a command'(child, folder) {
      await child.prompt(host.model.script([{ calls: [bash("trap '' TERM; touch later; sleep 300")] }]).prompt)
      await created(folder, 'later')
    },
    async 'while only its subagent works'(child) {
      const below = host.model.script([{ calls: [bash('touch later')] }, { stall: 'start' }])
      const script = host.model.script([{ calls: [subagent(below, { background: true })] }])
      await child.prompt(script.prompt)
      await Promise.all([below.requested(1), script.requested(1)])
      await child.idle()
    },
    async 'after a restart'(child) {
      const script = host.model.script([{ calls: [bash('touch later')] }, { stall: 'start' }])
      await child.prompt(script.prompt)
      await script.requested(1)
      await child.command('/pause safe stop')
      await host.restart({ signal: 'SIGKILL' })
    },
  })) {
    it(`a task that goes on and is cancelled ${situation} gets new evidence`, async () => {
      const { session } = await inRepository(host)
      // A script's marker would be in the worktree's path, which a subagent is told.
      await session.command('/tasks new Begin')
      const child = await host.session((await startedFrom(session))[0])
      const first = await ended(host, child.id)
      assert.deepEqual(first.evidence.files, [])
      await reach(child, first.worktree.path)
      assert.ok((await host.service('cancel', child.id)).ok)
      const { evidence } = await ended(host, child.id, ({ files }) => files.length > 0)
      assert.deepEqual([evidence.ending, evidence.files], ['stopped', [{ path: 'later', change: 'added' }]])
    })
  }

  it('a second host neither opens a task that runs in the first, nor removes its worktree', async (t) => {
    const { session } = await inRepository(host)
    const call = work({ hold: true })
    const { child } = await startFrom(session, [{ calls: [call] }])
    await host.work.started(call.key)
    const second = await startHost(host.version, { home: host.home, model: host.model })
    t.after(() => second.close())
    assert.equal((await startedTask(second, child.id)).view.evidence, null)
    assert.match((await startedTask(second, child.id, 'removeWorktree')).reply.error, /Its task runs/)
    assert.equal(await second.evaluate((ctx, id) => ctx.agents.get(id) !== undefined, child.id), false)
    host.work.release(call.key)
    assert.equal((await ended(host, child.id)).evidence.ending, 'completed')
  })

  it('in workspace-write mode a task changes its worktree, and commits only with approval', async (t) => {
    // The sandbox treats /tmp unlike any folder that a repository is really in.
    const cwd = mkdtempSync('/var/tmp/dsh test ')
    t.after(() => rmSync(cwd, { recursive: true }))
    makeRepository(cwd)
    const session = await host.session((await host.rpc(...host.dialect.createSession({ cwd }))).sessionId)
    const commit = 'git add --all && git -c user.name=Test -c user.email=test@example.com commit --message Work'
    const steps = [{ calls: [bash(`touch made && ${commit}`)] }, { calls: [bashNeedingApproval(commit)] }]
    const { child, script } = await startFrom(session, steps)
    const approval = await child.approval()
    const { path } = (await startedTask(host, child.id)).view.worktree
    assert.match(toolResults(script.requests[1])[0].text, /index\.lock/)
    assert.equal(git(path, 'status', '--porcelain'), '?? made')
    await approval.allow()
    await ended(host, child.id)
    assert.equal(git(path, 'log', '-1', '--format=%s'), 'Work')
  })

  it('a started task starts others from its own commits, unless its .git leads elsewhere', async () => {
    const { session } = await inRepository(host)
    const { child } = await startFrom(session, [{ calls: [bash('touch made')] }])
    const { path } = (await ended(host, child.id)).worktree
    git(path, 'add', '--all')
    git(path, 'commit', '--message', 'Work')
    const next = await ended(host, (await startFrom(child)).child.id)
    assert.ok(existsSync(join(session.cwd, '.agents/worktrees', next.worktree.branch, 'made')))

    git(path, 'init', 'other')
    writeFileSync(join(path, '.git'), 'gitdir: other/.git')
    assert.match((await child.command('/tasks new More')).text, /not started.*no longer leads to its repository/)
    git(session.cwd, 'worktree', 'repair')
    await ended(host, (await startFrom(child)).child.id)
  })

  /** Without changing DSH's default. */
  const useOtherModel = (session) =>
    host.evaluate((ctx, id) => {
      const [agent, model] = [ctx.agents.get(id), 'deepseek-v4-pro']
      if (agent.model) agent.model.select({ ...agent.model.current(), model })
      else agent.ctx.on('agent/request', async (_, next) => ({ ...(await next()), model }), { prepend: true })
    }, session.id)

  it("after a first turn that logged no model, the session's own choice counts", async () => {
    const { session, script } = await inRepository(host)
    await useOtherModel(session)
    await session.prompt(script.prompt)
    await finished({ session, script }, 0)
    await host.evaluate((ctx) => {
      const stop = ctx.on('agent/pre-step', () => (stop(), { kind: 'reject' }))
    })
    await session.command('/tasks new Blocked')
    const child = await host.session((await startedFrom(session))[0])
    await child.idle()
    const again = host.model.script()
    await child.prompt(again.prompt)
    // Where a model can be selected for one session, the parent's is that choice.
    const { model } = (await finished({ session: child, script: again }, 0)).body
    assert.equal(model === 'deepseek-v4-pro', host.can.selectModelAlone)
  })

  it('an unload in the middle of a start leaves no worktree, no link and no listed session', async () => {
    const { session } = await inRepository(host)
    await host.evaluate((ctx) => {
      const stop = ctx.on('agent/created', ({ agent }) => {
        stop()
        const entry = [...ctx.loader.entries()].find(({ options }) => options.id === 'task-control')
        globalThis.cutShort = { id: agent.id, unloaded: entry.update({ disabled: true }) }
      })
    })
    const script = host.model.script()
    const { reply } = await followUps(host, session.id, { op: 'new', prompt: script.prompt })
    assert.match(reply.error, /not started.*unloaded/)
    const isArchived = await host.evaluate(async (ctx) => {
      await globalThis.cutShort.unloaded
      return ctx.workspaceRegistry.archivedSessionIds.includes(globalThis.cutShort.id)
    })
    await host.setPluginLoaded(true)
    assert.deepEqual(
      [script.requests, await startedFrom(session), branches(session.cwd), isArchived],
      [[], [], ['main'], true],
    )
  })

  it('recovery pauses a started task, as it does one from the page', async () => {
    const { session } = await inRepository(host)
    const { child } = await startFrom(session, [(_, attempt) => (attempt === 1 ? { status: 401 } : {})])
    assert.equal((await child.until(isPaused)).pause.cause, 'badKey')
    await child.command('/resume')
    assert.equal((await ended(host, child.id)).evidence.ending, 'completed')
  })

  it('a read-only parent gets a child that cannot write, and the default stays', async () => {
    const { session } = await inRepository(host)
    await host.evaluate(
      (ctx, id) => ctx.agents.get(id).session.append('sandbox/mode', { mode: 'read-only' }),
      session.id,
    )
    const { script, child } = await startFrom(session, [{ calls: [bash('touch written')] }])
    const { evidence } = await ended(host, child.id)
    assert.match(toolResults(script.requests[1])[0].text, /read-only/i)
    assert.deepEqual(evidence.files, [])

    const other = await host.run([{ calls: [bash('touch written')] }])
    await finished(other, 1)
    assert.ok(existsSync(join(other.session.cwd, 'written')))
  })

  it('nothing starts, and nothing is left, when the permissions cannot be set', async () => {
    const { session } = await inRepository(host)
    await host.evaluate((ctx, id) => {
      ctx.permissionPresets.set(ctx.agents.get(id).session, 'danger-full-access')
      const stop = ctx.on('agent/created', ({ agent }) => {
        stop()
        const { append } = agent.session
        agent.session.append = (type, ...rest) => type === 'sandbox/mode' || append.call(agent.session, type, ...rest)
      })
    }, session.id)
    const script = host.model.script()
    assert.match((await session.command(`/tasks new ${script.prompt}`)).text, /not started.*has the permissions/)
    assert.deepEqual([script.requests, await startedFrom(session), branches(session.cwd)], [[], [], ['main']])
    assert.deepEqual(readdirSync(session.cwd).toSorted(), ['.git', 'README.md'])
  })

  it("it has its parent's model and preset, through a retry too, and the default stays", async () => {
    const { session, script } = await inRepository(host)
    await host.evaluate(host.dialect.usePreset, session.id, 'minimal')
    await useOtherModel(session)
    await session.prompt(script.prompt)
    const parent = await finished({ session, script }, 0)
    const steps = [(_, attempt) => (attempt === 1 ? { status: 500 } : { calls: [work()] })]
    const { child, script: childScript } = await startFrom(session, steps)
    await ended(host, child.id)
    assert.deepEqual(
      childScript.requests.map(({ body, tools }) => [body.model, tools]),
      Array.from({ length: 3 }, () => ['deepseek-v4-pro', parent.tools]),
    )
    const fresh = await finished(await host.run([]), 0)
    assert.notEqual(fresh.body.model, 'deepseek-v4-pro')
    assert.notDeepEqual(fresh.tools, parent.tools)
  })

  it('uncommitted work stays behind, and the user is told', async () => {
    const { session } = await inRepository(host)
    writeFileSync(join(session.cwd, 'README.md'), 'Changed')
    const { reply, child } = await startFrom(session)
    assert.match(reply.text, /on the branch task\/do-the-task.*uncommitted work stayed behind/)
    assert.equal(readFileSync(join((await ended(host, child.id)).worktree.path, 'README.md'), 'utf8'), '# Sample\n')
  })

  it('outside a repository it runs in the same folder and says so, unless that is switched off', async () => {
    const session = await host.session()
    const { reply, child } = await startFrom(session, [{ calls: [bash('touch here')] }])
    assert.match(reply.text, /no Git repository, so the task works in the same folder/)
    assert.equal((await ended(host, child.id)).worktree, null)
    assert.deepEqual(readdirSync(session.cwd), ['here'])

    await changeSettings(host, { 'followUps.worktreeFallback': false })
    assert.match((await session.command('/tasks new More')).text, /not started.*worktreeFallback is off/)
    await changeSettings(host, { 'followUps.worktreeFallback': null })
  })

  it('any other failure of Git starts nothing', async () => {
    const session = await host.session()
    mkdirSync(join(session.cwd, '.git'))
    assert.match((await session.command('/tasks new One')).text, /not started\. Git failed: fatal: not a git repo/)
    git(session.cwd, 'init')
    assert.match((await session.command('/tasks new One')).text, /not started.*no commit/)
    assert.deepEqual([await startedFrom(session), readdirSync(session.cwd)], [[], ['.git']])
  })

  it('a worktree is removed only once its work is merged', async () => {
    const { session } = await withSuggestions('one')
    await session.command('/tasks start 1 1')
    const { sessionId, worktree } = await ended(host, (await startedFrom(session))[0])
    assert.match((await session.command('/tasks remove one')).text, /kept\. It has uncommitted changes/)
    git(worktree.path, 'add', '--all')
    git(worktree.path, 'commit', '--message', 'Work')
    assert.match((await startedTask(host, sessionId, 'removeWorktree')).reply.error, /not merged/)
    git(session.cwd, 'merge', 'task/one')
    assert.match((await session.command('/tasks remove task/one')).text, /^The worktree of task\/one is removed\./)
    const { view } = await startedTask(host, sessionId)
    assert.deepEqual([view.worktree.removed, view.evidence.files.length], [true, 1])
    assert.equal(git(session.cwd, 'branch'), '* main')
  })

  it('suggestions, links, evidence and a pause are there after kill -9, and the task goes on', async () => {
    const { session } = await withSuggestions('one', 'two')
    await session.command('/tasks start 1 1')
    const first = await ended(host, (await startedFrom(session))[0])
    const { child, script } = await startFrom(session, [{ stall: 'start' }])
    await script.requested(0)
    await child.command('/pause safe stop')
    const { view } = await followUps(host, session.id)

    await host.restart({ signal: 'SIGKILL' })
    assert.deepEqual((await followUps(host, session.id)).view, view)
    assert.deepEqual((await startedTask(host, first.sessionId)).view, first)
    assert.equal((await followUps(host, child.id)).view.isRun, true)
    script.release(0)
    await host.service('resume', child.id)
    await ended(host, child.id, ({ ending }) => ending === 'completed')
    assert.match((await followUps(host, session.id, { op: 'startAll' })).reply.text, /already\.\nStarted "Task 1"/)
  })
})
