// Reads the crate as it ships, without its tests. It relies on rustfmt's layout, and needs no Rust installed.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { sourcesIn } from './files.ts'

export interface RustModule {
  /** Relative to src/. */
  file: string
  /** `['engine', 'hold']` for engine/hold.rs, and empty for lib.rs. */
  path: string[]
  /** With tests blanked out, so that every other line keeps its number. */
  text: string
  /** The same, with comments, strings and characters blanked out too. */
  code: string
}

const COMMENT_OR_LITERAL = /\/\/.*|\/\*[^]*?\*\/|\b[bc]?r(#*)"[^]*?"\1|"(?:\\[^]|[^"\\])*"|'(?:\\.[^']*|[^'\\])'/gu

const ATTRIBUTE_OR_COMMENT = String.raw`\k<indent>(?:#\[|/).*\n`
const TEST_ITEM = new RegExp([
  String.raw`^(?=(?<indent> *))(?:${ATTRIBUTE_OR_COMMENT})*`,
  String.raw`\k<indent>#\[cfg\((?:test|all\(test,.*\))\)\]\n(?:${ATTRIBUTE_OR_COMMENT})*`,
  // The item's first line, and then those that are blank, indented further, or carry it on.
  String.raw`(?<head>.*)\n(?:\n| +\n|\k<indent>(?:[ )\]}>{]|where\b).*\n)*`,
].join(''), 'gm')

const blank = (text: string) => text.replaceAll(/[^\n]/g, ' ')

function pathOf(file: string): string[] {
  return file.replace(/(^lib|\/mod)?\.rs$/, '').split('/').filter(Boolean)
}

/** Also returns the paths of the test modules that the file declares, which have files of their own. */
function read(folder: string, file: string): RustModule & { testModules: string[] } {
  const path = pathOf(file)
  const whole = readFileSync(join(folder, file), 'utf8')
  // The first character stays, so that a line's indent does too.
  const masked = whole.replaceAll(COMMENT_OR_LITERAL, (token) => token[0] + blank(token.slice(1)))
  const items = [...masked.matchAll(TEST_ITEM)]
  const withoutTests = (text: string) => items
    .reduceRight((rest, { 0: item, index }) => {
      return rest.slice(0, index) + item.replaceAll(/[^\n]/g, '') + rest.slice(index + item.length)
    }, text)
    .trimEnd()
  const testModules = items
    .flatMap((item) => /^(?:pub\S* )?mod (\w+);/.exec(item.groups!.head!)?.[1] ?? [])
    .map((name) => [...path, name].join('/'))
  return { file, path, text: withoutTests(whole), code: withoutTests(masked), testModules }
}

/** The files in `folder`, a crate's src/, that are no part of a test module. `others` are not Rust. */
export function shippedSources(folder: string): { modules: RustModule[]; others: string[] } {
  const files = sourcesIn(folder)
  const modules = files.filter((file) => file.endsWith('.rs')).map((file) => read(folder, file))
  const tests = modules.flatMap(({ testModules }) => testModules)
  const ships = (file: string) => !tests.some((test) => file === `${test}.rs` || file.startsWith(`${test}/`))
  return {
    modules: modules.filter(({ file }) => ships(file)),
    others: files.filter((file) => !file.endsWith('.rs') && ships(file)),
  }
}
