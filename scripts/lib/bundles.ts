// The JavaScript half of the package. Each function writes into the `dist` folder that it is given.
import { build, type BuildOptions } from 'esbuild'
import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import manifest from '../../package.json' with { type: 'json' }
import { filesIn, replaceFile, withDraftFolder } from './files.ts'
import { root } from './paths.ts'
import { Failure, run } from './run.ts'

async function bundle(entry: string, options: BuildOptions): Promise<string> {
  const result = await build({ ...options, absWorkingDir: root, entryPoints: [entry], bundle: true, write: false })
    .catch(() => {
      // esbuild has printed the errors.
      throw new Failure(`Failed to bundle ${entry}`)
    })
  return result.outputFiles.map((file) => file.text).join('')
}

export async function bundleHost(dist: string): Promise<void> {
  const code = await bundle('host/index.ts', { platform: 'node', format: 'esm', target: 'node22' })
  replaceFile(join(dist, 'index.js'), code)
}

export async function bundleClient(dist: string): Promise<void> {
  const code = await bundle('client/index.tsx', {
    format: 'cjs',
    target: 'es2022',
    jsx: 'automatic',
    minify: true,
    charset: 'utf8',
    loader: { '.css': 'text' },
    // DSH's page supplies these through the factory's `require`.
    external: ['react', 'react/jsx-runtime', 'react-dom'],
  })
  const factory = `(require)=>{const module={exports:{}};${code}return module.exports}`
  replaceFile(join(dist, 'client.js'), `window.__ModuleLoader__.load({id:"${manifest.name}",factory:${factory}})\n`)
}

/** Declares the types that other plugins compile against, and none of the host's internals. */
export async function declareTypes(dist: string): Promise<void> {
  const types = join(dist, 'types')
  await withDraftFolder((draft) => {
    run('tsc', ['--project', 'tsconfig.types.json', '--outDir', draft])
    const declared = filesIn(draft)
    for (const file of declared) replaceFile(join(types, file), readFileSync(join(draft, file)))
    replaceFile(join(types, 'index.d.ts'), publicIndex(declared))
    const leftOver = filesIn(types).filter((file) => file !== 'index.d.ts' && !declared.includes(file))
    for (const file of leftOver) rmSync(join(types, file), { force: true })
  })
}

function publicIndex(declared: string[]): string {
  return declared
    .filter((file) => file === 'host/service.d.ts' || file.startsWith('generated/'))
    .map((file) => `export type * from './${file.replace(/\.d\.ts$/, '.js')}'\n`)
    .join('')
}
