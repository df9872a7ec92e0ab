import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { after, before, describe, it } from 'node:test'
import { pathToFileURL } from 'node:url'
import { root, stagedPackage } from '../../scripts/lib/paths.ts'
import { runDsh } from '../support/dsh-cli.mjs'
import { hostVersions, startHost } from '../support/index.mjs'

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

for (const version of hostVersions) {
  describe(`installing (DSH ${version})`, () => {
    for (const source of ['a git URL', 'a packed tarball']) {
      it(`works from ${source} at the first try, with no Rust`, async (t) => {
        const add = ({ home }) => runDsh(version, ['plugin', '--profile', 'web', 'add', sources[source]], { home, env })
        const host = await startHost(version, { plugin: false, env, beforeBoot: add })
        t.after(() => host.close())

        const session = await host.session()
        assert.equal((await session.state()).status, 'idle')
        assert.ok(existsSync(join(host.pluginDir, 'dist/client.js')))
        assert.ok(!existsSync(join(host.pluginDir, 'src')), 'only the build output is installed')
      })
    }
  })
}
