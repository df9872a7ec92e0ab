// Builds a release addon with Zig as the linker, which can target an old glibc and other systems.
import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, join } from 'node:path'
import { ensureFolder } from './files.ts'
import { cacheDir, cargoTargetDir, root } from './paths.ts'
import { outputOf, pipInstall, run } from './run.ts'
import { libraryName, type Target } from './targets.ts'

const ZIG = '0.17.1'
const ZIGBUILD = '0.24.1'
const tools = join(cacheDir, `zig-${ZIG}-zigbuild-${ZIGBUILD}`)

/** Keeps the builder's paths out of the binary, which also makes it the same from any folder. */
function remapFlags(): string[] {
  return [
    [root, '/dsh-task-control'],
    [process.env.CARGO_HOME ?? join(homedir(), '.cargo'), '/cargo'],
    [outputOf('rustc', ['--print', 'sysroot']), '/rust'],
  ].map(([from, to]) => `--remap-path-prefix=${from}=${to}`)
}

export async function crossBuild({ platform, triple, glibc, rustFlags = [], env }: Target): Promise<Uint8Array> {
  await ensureFolder(tools, (draft) => pipInstall(draft, [`ziglang==${ZIG}`, `cargo-zigbuild==${ZIGBUILD}`]))
  // A folder of its own: these flags would make every other build start over.
  const targetDir = join(cargoTargetDir, 'dist')
  const target = glibc ? `${triple}.${glibc}` : triple
  run('cargo', ['zigbuild', '--release', '--locked', '--lib', '--target', target, '--target-dir', targetDir], {
    env: {
      PATH: [join(tools, 'bin'), process.env.PATH].join(delimiter),
      PYTHONPATH: tools,
      CARGO_ENCODED_RUSTFLAGS: [...remapFlags(), ...rustFlags].join('\x1f'),
      SOURCE_DATE_EPOCH: '0',
      ...env,
    },
  })
  return readFileSync(join(targetDir, triple, 'release', libraryName(platform)))
}
