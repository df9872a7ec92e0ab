// The JavaScript half of the package. Each function writes into the `dist` folder that it is given.
import { build, type BuildOptions, type Plugin, transform } from 'esbuild'
import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import manifest from '../../package.json' with { type: 'json' }
import { filesIn, replaceFile, withDraftFolder } from './files.ts'
import { root } from './paths.ts'
import { Failure, run } from './run.ts'

async function bundle(entry: string, options: BuildOptions): Promise<{ code: string; sources: string[] }> {
  const whole = { absWorkingDir: root, entryPoints: [entry], bundle: true }
  const result = await build({ ...options, ...whole, write: false, metafile: true })
    .catch(() => {
      // esbuild has printed the errors.
      throw new Failure(`Failed to bundle ${entry}`)
    })
  return { code: result.outputFiles.map((file) => file.text).join(''), sources: Object.keys(result.metafile.inputs) }
}

export async function bundleHost(dist: string): Promise<void> {
  const { code } = await bundle('host/index.ts', { platform: 'node', format: 'esm', target: 'node22' })
  replaceFile(join(dist, 'index.js'), code)
}

const stylesAsText: Plugin = {
  name: 'styles-as-text',
  setup: (bundler) => bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
    const { code } = await transform(readFileSync(path), { loader: 'css', minifyWhitespace: true })
    return { contents: code, loader: 'text' }
  }),
}

export async function bundleClient(dist: string): Promise<void> {
  const { code, sources } = await bundle('client/index.tsx', {
    format: 'cjs',
    target: 'es2022',
    jsx: 'automatic',
    minify: true,
    charset: 'utf8',
    plugins: [stylesAsText],
    // Pragmatic drag and drop has a build that needs no helpers for old browsers.
    mainFields: ['module:es2019', 'module', 'main'],
    // DSH's page supplies these through the factory's `require`.
    external: ['react', 'react/jsx-runtime', 'react-dom'],
  })
  const factory = `(require)=>{const module={exports:{}};${code}return module.exports}`
  replaceFile(join(dist, 'client.js'), `window.__ModuleLoader__.load({id:"${manifest.name}",factory:${factory}})\n`)
  replaceFile(join(dist, 'client.licenses.txt'), licencesOf(sources))
}

/** The notice of each library among a bundle's sources. */
function licencesOf(sources: string[]): string {
  const names = new Set(sources.flatMap((path) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []))
  const notices = [...names].toSorted().map((name) => {
    const folder = join(root, 'node_modules', name)
    const file = readdirSync(folder).find((candidate) => /^licen[cs]e/i.test(candidate))
    if (!file) throw new Failure(`${name} is bundled, but has no licence file to ship with it`)
    return `== ${name} ==\n\n${readFileSync(join(folder, file), 'utf8').trim()}\n`
  })
  return ['client.js contains these libraries.\n', ...notices].join('\n')
}

/** Declares the types that other plugins compile against, and none of the host's internals. */
export async function declareTypes(dist: string): Promise<void> {
  const types = join(dist, 'types')
  await withDraftFolder((draft) => {
    run('tsc', ['--project', 'tsconfig.types.json', '--outDir', draft])
    const declared = filesIn(draft)
    for (const file of declared) replaceFile(join(types, file), readFileSync(join(draft, file)))
    replaceFile(join(types, 'index.d.ts'), "export type * from './host/service.js'\n")
    const leftOver = filesIn(types).filter((file) => file !== 'index.d.ts' && !declared.includes(file))
    for (const file of leftOver) rmSync(join(types, file), { force: true })
  })
}
