// What the manifests and lock files say about the build of dist/, without what they say about tests.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'smol-toml'
import { reachable } from './graph.ts'

type Table = Record<string, unknown>

interface CargoManifest {
  package: { name: string }
  target?: Record<string, Table>
  profile?: { release?: Table }
}

interface Crate {
  name: string
  version: string
  source?: string
  /** Each is a name, with its version where the lock file has several. */
  dependencies?: string[]
}

interface NpmPackage {
  version: string
  dependencies?: Table
}

const without = (table: object, ...keys: string[]): Table =>
  Object.fromEntries(Object.entries(table).filter(([key]) => !keys.includes(key)))

export function cargoInputs(checkout: string): unknown {
  const read = (file: string): unknown => parse(readFileSync(join(checkout, file), 'utf8'))
  const manifest = read('Cargo.toml') as CargoManifest
  const { package: crates } = read('Cargo.lock') as { package: Crate[] }

  const common = without(manifest, 'dev-dependencies', 'target', 'profile', 'lints', 'test', 'bench')
  const targets = Object.entries(manifest.target ?? {})
    .map(([target, table]) => [target, without(table, 'dev-dependencies')] as const)
    .filter(([, table]) => Object.keys(table).length > 0)
  const direct = [common, ...targets.map(([, table]) => table)]
    .flatMap((table) => [table.dependencies, table['build-dependencies']])
    .flatMap((list) => Object.entries(list ?? {}).map(([name, spec]) => spec.package ?? name))

  const dependenciesOf = ({ dependencies = [] }: Crate) => dependencies.flatMap((entry) => {
    const [name, version] = entry.split(' ')
    return crates.filter((crate) => crate.name === name && (version ?? crate.version) === crate.version)
  })
  const roots = crates.filter(({ name }) => name === manifest.package.name).flatMap(dependenciesOf)
  const locked = reachable(roots.filter(({ name }) => direct.includes(name)), dependenciesOf)
    .map(({ name, version, source }) => `${name} ${version} ${source}`)
  return { common, targets, release: manifest.profile?.release, locked: locked.toSorted() }
}

/** A package counts when `code`, the sources and the build scripts, names it. So do the compiler and its types. */
export function npmInputs(checkout: string, code: string): unknown {
  const read = (file: string) => JSON.parse(readFileSync(join(checkout, file), 'utf8'))
  const packages: Record<string, NpmPackage> = read('package-lock.json').packages
  const nameOf = (path: string) => path.split('node_modules/').at(-1)!
  const paths = Object.keys(packages).filter(Boolean)

  const isUsed = (name: string) => /^(typescript$|@types\/)/.test(name)
    || [`'${name}'`, `'${name}/`, `"${name}"`, `"${name}/`].some((quoted) => code.includes(quoted))
  const dependenciesOf = (from: string) => paths.filter((path) => nameOf(path) in (packages[from]!.dependencies ?? {}))
  const locked = reachable(paths.filter((path) => isUsed(nameOf(path))), dependenciesOf)
    .map((path) => `${nameOf(path)} ${packages[path]!.version}`)
  const manifest = without(read('package.json'), 'devDependencies', 'devEngines', 'allowScripts', 'scripts')
  return { manifest, locked: locked.toSorted() }
}
