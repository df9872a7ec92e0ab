// Finds modules that import each other. In TypeScript oxlint does, and an import of types counts.
//
// In Rust, only siblings are compared, at every level of the module tree, and each stands for all that is below it.
// So a child may use what its parent defines, but a name that the parent only imports counts where it comes from.
// Tests do not count, nor does a method that is called without naming its module.
import { join } from 'node:path'
import { reachable } from './graph.ts'
import { root } from './paths.ts'
import { Failure, run } from './run.ts'
import { type RustModule, shippedSources } from './rust-sources.ts'

/** `to` is used in the file of `from`. */
export interface Import {
  from: string
  to: string
  file: string
}

type Path = string[]

/** The leaves of a tree such as `a::{b as c, d::{self, *}}`, each with the name that it goes by. */
function leavesOf(tree: string): [name: string, path: Path][] {
  const innermost = /([\w:]*)\{([^{}]*)\}/
  let flat = tree
  while (innermost.test(flat)) {
    flat = flat.replace(innermost, (_, prefix: string, list: string) =>
      (list.match(/[^,\s][^,]*/g) ?? []).map((leaf) => prefix + leaf).join(','))
  }
  return flat.split(',').map((leaf) => {
    const [written, alias] = leaf.trim().split(' as ')
    const path = written!.replace(/::self$/, '').split('::')
    return [alias ?? path.at(-1)!, path]
  })
}

const usesIn = ({ code }: RustModule) => [...code.matchAll(/\buse ([^;]+);/g)].flatMap(([, tree]) => leavesOf(tree!))

function importsOf(modules: RustModule[]): Import[] {
  const names = new Map(modules.map((module) => [module.path.join('::'), new Map(usesIn(module))]))

  /** The module that has what `path` names in the module `at`. Another crate's item stays with its importer. */
  function homeOf(at: Path, [first, ...rest]: Path, followed = new Set<Path>()): Path {
    if (first === undefined) return at
    const next = new Map([['crate', []], ['self', at], ['super', at.slice(0, -1)]]).get(first) ?? [...at, first]
    if (names.has(next.join('::'))) return homeOf(next, rest, followed)
    const imported = names.get(at.join('::'))?.get(first)
    if (first === '*' || !imported || followed.has(imported)) return at
    return homeOf(at, [...imported, ...rest], new Set(followed).add(imported))
  }

  return modules.flatMap((module) => {
    const { path: from, file, code } = module
    const words = [...new Set(code.match(/\w+/g))].filter((word) => !['crate', 'self', 'super'].includes(word))
    const used = usesIn(module)
      .flatMap(([name, path]) => name === '*' ? words.map((word) => [...path.slice(0, -1), word]) : [path])
    const written = (code.match(/\b\w+(?:::\w+)+/g) ?? []).map((path) => path.split('::'))
    return [...used, ...written].flatMap((path) => {
      const to = homeOf(from, path)
      const fork = from.findIndex((name, depth) => name !== to[depth])
      if (fork === -1 || fork === to.length) return []
      return { from: from.slice(0, fork + 1).join('::'), to: to.slice(0, fork + 1).join('::'), file }
    })
  })
}

/** Each group of modules that all reach each other, as the imports within it. `folder` is a crate's src/. */
export function rustCycles(folder: string): Import[][] {
  const imports = [...new Map(importsOf(shippedSources(folder).modules).map((it) => [JSON.stringify(it), it])).values()]
  const byImporter = Map.groupBy(imports, ({ from }) => from)
  const reach = (start: string) => reachable([start], (from) => (byImporter.get(from) ?? []).map(({ to }) => to))
  const inCycles = imports.filter(({ from, to }) => reach(to).includes(from))
  const groupOf = ({ from }: Import) => reach(from).filter((other) => reach(other).includes(from)).toSorted().join()
  return [...Map.groupBy(inCycles, groupOf).values()]
}

function describe(cycle: Import[]): string {
  const edges = Map.groupBy(cycle, ({ from, to }) => `${from} -> ${to}`)
  const lines = [...edges]
    .map(([edge, imports]) => `  ${edge}, in ${imports.map(({ file }) => `src/${file}`).join(', ')}`)
  return ['These Rust modules import each other:', ...lines].join('\n')
}

export function checkCycles(): void {
  const cycles = rustCycles(join(root, 'src'))
  for (const cycle of cycles) console.error(`${describe(cycle)}\n`)
  run('oxlint', ['--config', 'scripts/lib/cycles.oxlintrc.json', 'host', 'client', 'scripts', 'test'])
  if (cycles.length > 0) throw new Failure('Some Rust modules import each other.')
}
