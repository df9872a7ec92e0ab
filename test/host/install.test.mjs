import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { after, before, describe, it } from 'node:test'
import { pathToFileURL } from 'node:url'
import { root, stagedPackage } from '../../scripts/lib/paths.ts'
import { linkDefaultHome, runDsh } from '../support/dsh-cli.mjs'
import { finished, hostVersions, inCall, isPaused, mentions, pauseNow, startHost, work } from '../support/index.mjs'

const scratch = mkdtempSync(join(tmpdir(), 'dsh-install-'))
const repository = join(scratch, 'repository')
const sources = {}
let env

const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' })

/** This checkout as a user would clone it, with the current build as its dist/. */
function makeRepository() {
  const tracked = run(root, 'git', 'ls-files', '-z').split('\0')
  for (const file of tracked.filter((path) => path && !path.startsWith('dist/') && existsSync(join(root, path)))) {
    cpSync(join(root, file), join(repository, file))
  }
  cpSync(join(stagedPackage, 'dist'), join(repository, 'dist'), { recursive: true })
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false']
  run(repository, 'git', 'init')
  run(repository, 'git', 'add', '.')
  run(repository, 'git', ...identity, 'commit', '--message', 'Release')
  return `git+${pathToFileURL(repository)}`
}

function makeTarball() {
  const [{ filename }] = JSON.parse(run(repository, 'npm', 'pack', '--json', '--pack-destination', scratch))
  return join(scratch, filename)
}

/** PATH without Rust. A folder that holds it, which may be /usr/bin, gives way to links to its other programs. */
function pathWithoutRust() {
  const isRust = (program) => /^(cargo|rust)/.test(program)
  return process.env.PATH.split(delimiter)
    .filter(existsSync)
    .map((folder, index) => {
      const programs = readdirSync(folder)
      if (!programs.some(isRust)) return folder
      const links = join(scratch, `bin-${index}`)
      mkdirSync(links)
      for (const program of programs.filter((name) => !isRust(name))) {
        symlinkSync(join(folder, program), join(links, program))
      }
      return links
    })
    .join(delimiter)
}

before(() => {
  sources['a git URL'] = makeRepository()
  sources['a packed tarball'] = makeTarball()
  env = { PATH: pathWithoutRust() }
  assert.throws(() => execFileSync('cargo', ['--version'], { env }), { code: 'ENOENT' })
})

after(() => rmSync(scratch, { recursive: true, force: true }))

const plugin = (version, { home }, ...args) => runDsh(version, ['plugin', '--profile', 'web', ...args], { home, env })

async function hostWith(t, version, source) {
  const beforeBoot = (host) => plugin(version, host, 'add', source)
  const host = await startHost(version, { plugin: false, env, beforeBoot })
  t.after(() => host.close())
  return host
}

for (const version of hostVersions) {
  describe(`installing (DSH ${version})`, () => {
    for (const source of ['a git URL', 'a packed tarball']) {
      it(`works from ${source} at the first try, with no Rust`, async (t) => {
        const host = await hostWith(t, version, sources[source])
        const session = await host.session()
        assert.equal((await session.state()).status, 'idle')
        assert.ok(existsSync(join(host.pluginDir, 'dist/client.js')))
        assert.ok(!existsSync(join(host.pluginDir, 'src')), 'only the build output is installed')
        const screenshots = JSON.parse(readFileSync(join(host.pluginDir, 'screenshots.json'), 'utf8'))
        assert.deepEqual(screenshots.filter((file) => !existsSync(join(host.pluginDir, file))), [])
        if (!host.can.listPlugins) return
        const from = String(pathToFileURL(join(host.pluginDir, '../../package.json')))
        const { title, icon, error } = await host.evaluate((ctx, url) => ctx.pluginPackages.metaOf('dsh-task-control', url), from)
        assert.deepEqual([title, icon.split(';')[0], error], [{ en: 'Task control', zh: '任务控制' }, 'data:image/svg+xml', undefined])
      })
    }

    it('works from a linked folder, and once removed leaves a paused session usable', async (t) => {
      const host = await hostWith(t, version, `link:${repository}`)
      const { session, script } = await host.run([{ text: 'A long answer', stall: 'middle', calls: [work()] }])
      await script.requested(0)
      await pauseNow(session, '/pause stop')
      await session.command('/resume')
      await script.requested(0, 2)
      await session.command('/pause')
      script.release(0)
      await session.until(isPaused)

      await host.stop()
      await plugin(version, host, 'remove', 'dsh-task-control')
      await host.restart()
      await assert.rejects(session.command('/task-control'), /no such command/)
      const next = host.model.script([])
      await session.prompt(next.prompt)
      assert.deepEqual(mentions(await next.requested(0), [script.prompt]), [script.prompt])
    })

    const skip = !process.env.JAVASCRIPT_PLUGIN && 'JAVASCRIPT_PLUGIN names no checkout of that plugin'
    it('replaces the JavaScript plugin, and takes over its pause and its settings', { skip }, async (t) => {
      const host = await hostWith(t, version, `git+${pathToFileURL(process.env.JAVASCRIPT_PLUGIN)}`)
      // That plugin ignores DSH_HOME.
      linkDefaultHome(host)
      await host.post('/task-control/settings', { defaultMode: 'force', safeReasoning: 'stop' })
      const { session, script, call } = await inCall(host)
      await session.command('/pause')
      await session.idle()

      await host.stop()
      await plugin(version, host, 'add', sources['a git URL'])
      await host.restart()
      const { settings } = (await host.route({ action: { op: 'poll' } })).snapshot
      assert.deepEqual([settings.defaultMode, settings.safeReasoning], ['force', 'stop'])
      const { paused, interruptedTool } = await session.state()
      assert.deepEqual([paused, JSON.parse(interruptedTool.arguments).key], [true, call.key])
      await session.command('/resume skip')
      assert.match(JSON.stringify((await finished({ session, script }, 1)).messages), /chose to skip/)
    })
  })
}
