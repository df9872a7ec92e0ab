// Removing a task's worktree loses nothing.
import assert from 'node:assert/strict'
import { existsSync, globSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { it } from 'node:test'
import {
  addLargeIgnoredFolder,
  bash,
  created,
  eachHost,
  ended,
  finished,
  followUps,
  git,
  inRepository,
  isIdle,
  isPaused,
  startedTask,
  startHost,
  viewWhen,
  work,
} from '../support/index.mjs'

function commit(folder, file, text = file) {
  writeFileSync(join(folder, file), text)
  git(folder, 'add', '--all')
  git(folder, 'commit', '--message', `Write ${file}`)
}

const refs = (folder) => git(folder, 'for-each-ref', '--format=%(refname)').split('\n')

eachHost('worktrees', (host) => {
  /** A task on the branch `task/one` that has ended, in a repository that ignores `.env` and `vendor`. */
  async function endedTask(prepare = () => {}) {
    const { session } = await inRepository(host)
    commit(session.cwd, '.gitignore', '.env\nvendor\n')
    prepare(session.cwd)
    return { session, main: session.cwd, ...(await startOne(session)) }
  }

  async function startOne(session) {
    await session.command('/tasks new One')
    const child = await host.session((await followUps(host, session.id)).view.started.at(-1))
    const say = async (line) => (await session.command(line)).text
    return { child, path: (await ended(host, child.id)).worktree.path, say }
  }

  it('ignored files, a nested repository and commits left on a detached HEAD come back', async () => {
    const { main, path, say } = await endedTask()
    writeFileSync(join(path, '.env'), 'SECRET=1')
    git(path, 'init', 'vendor')
    commit(join(path, 'vendor'), 'inner')
    git(path, 'checkout', '--detach')
    commit(path, 'detached')
    assert.match(await say('/tasks remove one'), /kept\. It has commits that are not merged/)
    git(path, 'checkout', 'task/one')

    assert.match(await say('/tasks remove one'), /is removed\..* 7 days.* \/tasks restore task\/one$/)
    assert.deepEqual([existsSync(path), git(main, 'branch', '--list', 'task/*')], [false, ''])
    assert.match(await say('/tasks list'), /task\/one \(removed, can be restored\)/)
    git(main, 'gc', '--prune=now')
    assert.equal(await say('/tasks restore task/one'), `The worktree of task/one is at ${path}.`)
    assert.equal(readFileSync(join(path, '.env'), 'utf8'), 'SECRET=1')
    assert.equal(git(join(path, 'vendor'), 'show', 'HEAD:inner'), 'inner')
    assert.equal(git(path, 'show', 'HEAD@{1}:detached'), 'detached')
    assert.deepEqual(refs(main), ['refs/heads/main', 'refs/heads/task/one'])
  })

  it('an edit that Git overlooks keeps it, and a large ignored folder needs confirm', async () => {
    const { path, say } = await endedTask()
    git(path, 'update-index', '--assume-unchanged', 'README.md')
    writeFileSync(join(path, 'README.md'), 'Edited')
    assert.match(await say('/tasks remove one confirm'), /kept\. It has uncommitted changes, such as README\.md/)
    writeFileSync(join(path, 'README.md'), '# Sample\n')

    addLargeIgnoredFolder(path, 'cache')
    assert.match(await say('/tasks remove one'), /kept\..*100 MB.*: cache\..* \/tasks remove task\/one confirm$/)
    assert.ok(existsSync(join(path, 'cache/large')))
    assert.match(await say('/tasks remove task/one confirm'), /is removed\. Deleted for good: cache\./)
  })

  it('a main checkout that is detached on the branch is no merge, and a squash is, with a submodule too', async () => {
    const local = ['-c', 'protocol.file.allow=always', 'submodule']
    const { main, path, say } = await endedTask((folder) => {
      git(folder, ...local, 'add', folder, 'library')
      git(folder, 'commit', '--message', 'Add a submodule')
    })
    git(path, ...local, 'update', '--init')
    commit(path, 'first')
    commit(path, 'second')
    git(main, 'checkout', '--detach', 'task/one')
    assert.match(await say('/tasks remove one'), /kept\. It has commits that are not merged/)
    git(main, 'checkout', 'main')
    git(main, 'merge', '--squash', 'task/one')
    commit(main, 'more')
    assert.match(await say('/tasks remove one'), /is removed/)
    assert.equal(existsSync(path), false)
  })

  it("a fork's task or job in the folder keeps it, also from another host", async (t) => {
    const { child, path, say } = await endedTask()
    const [fork, call] = [await child.fork(), work({ hold: true })]
    const job = bash('touch .env; sleep 300', { run_in_background: true })
    const script = host.model.script([{ calls: [call] }, { calls: [job] }])
    await fork.prompt(script.prompt)
    await host.work.started(call.key)
    const second = await startHost(host.version, { home: host.home, model: host.model })
    t.after(() => second.close())
    const fromSecond = async () => (await startedTask(second, child.id, 'removeWorktree')).reply.error
    const byFork = new RegExp(`kept\\. Another task runs in it.*${fork.id}`)
    assert.match(await say('/tasks remove one'), byFork)
    assert.match(await fromSecond(), byFork)

    await fork.command('/pause')
    host.work.release(call.key)
    await fork.until(isPaused)
    assert.match(await say('/tasks remove one'), byFork)
    await fork.command('/resume')
    await Promise.all([finished({ session: fork, script }, 2), created(path, '.env')])
    assert.match(await say('/tasks remove one'), byFork)
    assert.match(await fromSecond(), /kept\. (A job, a shell or another program|Another task) runs in it/)
    await fork.command('/jobs kill all')
  })

  it('a new task gets a new path, and the old session says how to go on, and keeps the message', async () => {
    const { session, child, path, say } = await endedTask()
    const fork = await child.fork()
    await say('/tasks remove one')
    assert.equal((await startOne(session)).path, `${path}-2`)

    const script = host.model.script([{ calls: [bash('touch again')] }])
    for (const [stranded, prompt] of [
      [child, script.prompt],
      [fork, 'Go on'],
    ]) {
      await stranded.prompt(prompt)
      await stranded.idle()
      const { reason } = (await stranded.events()).findLast(({ type }) => type === 'turn/end').data
      assert.match(reason.error.message, /the worktree of task\/one was removed.* \/tasks restore task\/one$/)
      await stranded.until(isIdle)
    }
    assert.match((await child.command('/tasks new More')).text, /not started.*was removed.*tasks restore/)
    assert.equal(script.requests.length, 0)

    assert.equal((await fork.command('/tasks restore one')).kind, 'success')
    await child.prompt('Go on')
    await created(path, 'again')
  })

  it('a task that rebases onto a newer main lists only its own files', async () => {
    const { main, child, path } = await endedTask()
    commit(path, 'own')
    commit(main, 'of-main')
    const rebase = 'git -c user.name=Test -c user.email=test@example.com rebase main'
    await child.prompt(host.model.script([{ calls: [bash(rebase)] }]).prompt)
    const { evidence } = await ended(host, child.id, ({ files }) => files.length > 0)
    assert.deepEqual([existsSync(join(path, 'of-main')), evidence.files], [true, [{ path: 'own', change: 'added' }]])
  })

  it('the next start deletes what has expired, and takes back a removal that had not moved the folder', async () => {
    const [old, recent, cutShort] = [await endedTask(), await endedTask(), await endedTask()]
    const keptIn = ({ main }) => globSync(join(main, '.git/dsh-task-control-removed/*'))
    const recordOf = ({ child }) => join(host.stateDir, 'planning/removed', `s-${child.id}.json`)
    for (const { say } of [old, recent, cutShort]) await say('/tasks remove one')
    const record = JSON.parse(readFileSync(recordOf(old), 'utf8'))
    assert.equal(Math.round((record.content.until - Date.now()) / 3_600_000), 7 * 24)

    const unfinished = readFileSync(recordOf(cutShort))
    await cutShort.say('/tasks restore one')
    await host.stop('SIGKILL')
    writeFileSync(recordOf(cutShort), unfinished)
    record.content.until = Date.now()
    writeFileSync(recordOf(old), JSON.stringify(record))
    await host.start()
    for (const task of [old, cutShort]) {
      const { id } = task.child
      await viewWhen(host, `run:${id}`, () => startedTask(host, id), () => !existsSync(recordOf(task)))
    }

    assert.deepEqual([keptIn(old), refs(old.main), keptIn(recent).length], [[], ['refs/heads/main'], 1])
    assert.match(await old.say('/tasks restore one'), /is no longer at .*no copy/)
    assert.match((await old.child.command('/tasks new More')).text, /no folder to work in.*Go on in a session in/)
    assert.equal((await startOne(old.session)).path, `${old.path}-2`)
    assert.equal((await startedTask(host, cutShort.child.id)).view.worktree.removed, false)
    assert.equal((await recent.child.command('/tasks restore one')).kind, 'success')
  })

  it('a worktree that was deleted by hand is not called removed, and keeps its branch', async () => {
    const { main, path, say } = await endedTask()
    rmSync(path, { recursive: true })
    assert.match(await say('/tasks remove one'), /is no longer at .*no copy/)
    assert.deepEqual(refs(main), ['refs/heads/main', 'refs/heads/task/one'])
  })
})
