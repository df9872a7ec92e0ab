import assert from 'node:assert/strict'
import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { root } from '../../scripts/lib/paths.ts'
import { sourceHash } from '../../scripts/lib/source-hash.ts'
import { scratchFolder, writeFiles } from './scratch.mjs'

const COPIED = ['build.rs', 'Cargo.toml', 'Cargo.lock', 'package.json', 'package-lock.json', 'tsconfig.json',
  'tsconfig.types.json', 'scripts', 'host', 'client', 'generated']

const SOURCES = {
  'src/lib.rs': 'mod plain;\n#[cfg(test)]\nmod simulator;\nmod tested;\n',
  'src/plain.rs': 'fn plain() {}\n',
  'src/prompt.txt': 'Be brief.',
  'src/simulator/mod.rs': 'mod moves;\n',
  'src/simulator/moves.rs': 'fn moves() {}\n',
  'src/tested.rs': `#[cfg(all(test, unix))]
mod cases;
#[cfg(any(test, unix))]
mod shared;

const QUOTED: &str = "
#[cfg(test)]
in_a_string
";

impl Gate {
    #[cfg(test)]
    fn probe(
        &self,
    ) -> bool {
        in_a_helper('"')
    }

    fn after_a_helper() {}
}

#[cfg(test)]
use std::fs; // for the tests
fn after_a_comment() {}

#[cfg(test)]
mod tests {
    const JSON: &str = r#"{
"in_a_fixture": 1
}
"#;

    fn in_a_test() {}
}
`,
  'src/tested/cases.rs': 'fn cases() {}\n',
  'src/tested/shared.rs': 'fn shared() {}\n',
}

const edit = (file, from, to) => (folder) => {
  const text = readFileSync(join(folder, file), 'utf8')
  assert.notEqual(text.replace(from, to), text, `${file} has no ${from}`)
  writeFiles(folder, { [file]: text.replace(from, to) })
}
const rename = (file, word) => edit(file, word, `${word}_2`)
const append = (file, text) => edit(file, /$/, text)
const add = (file) => (folder) => writeFiles(folder, { [file]: 'new\n' })
const updateCrate = (name) => edit('Cargo.lock', `name = "${name}"\nversion = "`, '$&9')
const updatePackage = (name) => edit('package-lock.json', `"node_modules/${name}": {\n      "version": "`, '$&9')

const LEAVE_IT = {
  'an inline test': edit('src/tested.rs', 'fn in_a_test() {}', '$&\n\n    fn another() {}'),
  'a string in an inline test': rename('src/tested.rs', 'in_a_fixture'),
  'the first test of a file': append('src/plain.rs', '\n/// Rules.\n#[cfg(test)]\nmod tests {\n    fn first() {}\n}\n'),
  'a helper for tests': rename('src/tested.rs', 'in_a_helper'),
  'a test module in a file': rename('src/tested/cases.rs', 'cases'),
  'a file below a test module': rename('src/simulator/moves.rs', 'moves'),
  'a new fixture below a test module': add('src/simulator/seeds.txt'),
  'a test beside the page': add('client/status.test.ts'),
  "an editor's file": add('src/.plain.rs.swp'),
  'the test profile': append('Cargo.toml', '\n[profile.test.package.other]\nopt-level = 2\n'),
  'a new crate for tests': (folder) => {
    append('Cargo.toml', '\n[target.\'cfg(miri)\'.dev-dependencies]\nprobe = "1"\n')(folder)
    edit('Cargo.toml', '[dev-dependencies]\n', '$&probe = "1"\n')(folder)
    edit('Cargo.lock', /name = "dsh_task_control"\n.*\ndependencies = \[\n/, '$& "probe",\n')(folder)
    append('Cargo.lock', '\n[[package]]\nname = "probe"\nversion = "1.0.0"\n')(folder)
  },
  'the version of a crate for tests': updateCrate('ts-rs'),
  'the version of a tool for tests': updatePackage('playwright-core'),
  'the list of development tools': edit('package.json', '"devDependencies": {', '$& "probe": "1",'),
}

const CHANGE_IT = {
  'Rust code': rename('src/plain.rs', 'plain'),
  'a file that Rust may include': rename('src/prompt.txt', 'brief'),
  'code after a helper for tests': rename('src/tested.rs', 'after_a_helper'),
  'code after an import for tests': rename('src/tested.rs', 'after_a_comment'),
  'code after the tests': append('src/tested.rs', '\nfn last() {}\n'),
  'a string that looks like a test': rename('src/tested.rs', 'in_a_string'),
  'a module that is not only for tests': rename('src/tested/shared.rs', 'shared'),
  'the line that a panic would name': edit('src/tested.rs', '        in_a_helper', '        more();\n$&'),
  'the host': append('host/index.ts', 'more()\n'),
  'a new file of the page': add('client/more.css'),
  'a build script': append('scripts/lib/targets.ts', 'more()\n'),
  'the release profile': edit('Cargo.toml', '[profile.release]\n', '$&rpath = true\n'),
  "a crate's features": edit('Cargo.toml', '"preserve_order"', '$&, "more"'),
  'the version of a crate': updateCrate('serde_json'),
  "the version of a crate's crate": updateCrate('tinyvec'),
  'the version of a crate for one system': updateCrate('rustix'),
  'the version of a crate that builds': updateCrate('napi-build'),
  'the version of the bundler': updatePackage('esbuild'),
  'the version of a bundled library': updatePackage('virtua'),
  "the version of a bundled library's library": updatePackage('raf-schd'),
  "the package's name": rename('package.json', 'dsh-task-control'),
}

function hashesAround(t, change) {
  const folder = scratchFolder(t, SOURCES)
  for (const path of COPIED) cpSync(join(root, path), join(folder, path), { recursive: true })
  const before = sourceHash(folder)
  change(folder)
  return [before, sourceHash(folder)]
}

describe('dist/ stays current after a change to', () => {
  for (const [what, change] of Object.entries(LEAVE_IT)) it(what, (t) => assert.equal(...hashesAround(t, change)))
})

describe('dist/ is stale after a change to', () => {
  for (const [what, change] of Object.entries(CHANGE_IT)) it(what, (t) => assert.notEqual(...hashesAround(t, change)))
})
