import assert from 'node:assert/strict'
import { describe, it } from 'node:test'
import { rustCycles } from '../../scripts/lib/cycles.ts'
import { scratchFolder } from './scratch.mjs'

const CRATE = { 'lib.rs': '', 'a/mod.rs': '', 'a/x.rs': '', 'a/y.rs': '', 'b.rs': '', 'c.rs': '' }
const A_USES_B = { 'a/x.rs': 'use crate::b::Thing;\n' }
const X_USES_Y = { 'a/x.rs': 'use super::y::Thing;\n' }

const CASES = {
  'two modules that use each other are a cycle': [{ ...A_USES_B, 'b.rs': 'use crate::a::y;\n' }, 'a b'],
  'three in a ring are one cycle': [{ ...A_USES_B, 'b.rs': 'use super::c;\n', 'c.rs': 'use crate::a;\n' }, 'a b c'],
  'a module that only uses a cycle is no part of it':
    [{ ...A_USES_B, 'b.rs': 'use crate::a;\n', 'c.rs': 'use crate::{a, b};\n' }, 'a b'],
  'siblings below the top count': [{ ...X_USES_Y, 'a/y.rs': 'use crate::a::x::Other;\n' }, 'a::x a::y'],
  'a tree of imports counts':
    [{ ...A_USES_B, 'b.rs': 'use crate::{\n    c::{self, One},\n    a::{y::{Two as Three}},\n};\n' }, 'a b'],
  'a path in an expression counts': [{ ...A_USES_B, 'b.rs': 'fn f() {\n    crate::a::g()\n}\n' }, 'a b'],
  'a name that the parent imports counts where it comes from':
    [{ ...X_USES_Y, 'a/mod.rs': 'pub use self::x::Old as New;\n', 'a/y.rs': 'use super::New;\n' }, 'a::x a::y'],
  'a glob counts for the names that are used':
    [{ ...X_USES_Y, 'a/mod.rs': 'use x::One;\n', 'a/y.rs': 'use super::*;\nfn f(_: One) {}\n' }, 'a::x a::y'],
  'a child may use what its parent defines':
    [{ 'a/mod.rs': 'use self::x::One;\nstruct Own;\n', 'a/x.rs': 'use super::Own;\n' }],
  "another crate's module of the same name does not count": [{ ...A_USES_B, 'b.rs': 'use other::a::Thing;\n' }],
  'comments and strings do not count': [{ ...A_USES_B, 'b.rs': '// use crate::a;\nconst S: &str = "crate::a::x";\n' }],
  'tests do not count': [{
    ...A_USES_B,
    'b.rs': '#[cfg(test)]\nmod cases;\n\n#[cfg(test)]\nmod tests {\n    use crate::a;\n}\n',
    'b/cases.rs': 'use crate::a;\n',
  }],
}

describe('cycles of Rust modules', () => {
  for (const [sentence, [files, ...expected]] of Object.entries(CASES)) {
    it(sentence, (t) => {
      const cycles = rustCycles(scratchFolder(t, { ...CRATE, ...files }))
      const members = cycles.map((cycle) => [...new Set(cycle.map(({ from }) => from))].toSorted().join(' '))
      assert.deepEqual(members, expected)
    })
  }
})
