// Builds the addons that ship. One cargo run takes all targets, so they share the cores and the build scripts.
import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { type CrossTools, ensureCrossTools } from './cross-tools.ts'
import { replaceFile } from './files.ts'
import { run } from './run.ts'
import { libraryName, OLDEST_MACOS, type Target } from './targets.ts'

/** The variables with which a contributor tunes everyday builds. */
const TUNING = /^(CARGO_(PROFILE_|TARGET_|INCREMENTAL$|(ENCODED|BUILD)_RUSTFLAGS$)|RUSTFLAGS$|RUSTC$|SDKROOT$)/

/** The compiler may be older than Cargo.toml asks for: see `FALLBACK_RUST`. */
const OPTIONS = ['--release', '--locked', '--lib', '--ignore-rust-version']

const UNSTABLE_OPTIONS = [
  // From its sources, std can be had for every target.
  '-Zbuild-std=std,panic_unwind',
  '-Zbuild-std-features=panic-unwind',
  // Checkouts may share the target folder, where a file's age says nothing.
  '-Zchecksum-freshness',
]

/** Writes `<platform>.node` into `folder` for each target. */
export async function crossBuild(targets: Target[], folder: string): Promise<void> {
  const tools = await ensureCrossTools()
  const targetDir = join(tools.cache, 'dist-target')
  const options = [...OPTIONS, '--target-dir', targetDir, ...UNSTABLE_OPTIONS]
  const tuning = Object.keys(process.env).filter((name) => TUNING.test(name))
  run('cargo', ['zigbuild', ...options, ...targets.flatMap((target) => targetOptions(target, tools))], {
    env: {
      ...Object.fromEntries(tuning.map((name) => [name, undefined])),
      ...tools.env,
      RUSTC_BOOTSTRAP: '1',
      MACOSX_DEPLOYMENT_TARGET: OLDEST_MACOS,
      SOURCE_DATE_EPOCH: '0',
    },
  })
  for (const { platform, triple } of targets) {
    const library = readFileSync(join(targetDir, triple, 'release', libraryName(platform)))
    replaceFile(join(folder, `${platform}.node`), library)
  }
}

function targetOptions({ platform, triple, glibc, rustFlags }: Target, tools: CrossTools): string[] {
  const frameworks = platform.startsWith('darwin') ? [`-Lframework=${tools.stubs}`] : []
  const flags = JSON.stringify([...remapFlags(tools), ...frameworks, ...rustFlags])
  return ['--target', glibc ? `${triple}.${glibc}` : triple, '--config', `target.${triple}.rustflags=${flags}`]
}

/** Keeps the builder's paths out of the binary. Those of our own sources are relative already. The last match wins. */
function remapFlags({ cache, sysroot }: CrossTools): string[] {
  return [
    [cache, '/cache'],
    [process.env.CARGO_HOME ?? join(homedir(), '.cargo'), '/cargo'],
    [sysroot, '/rust'],
  ].map(([from, to]) => `--remap-path-prefix=${from}=${to}`)
}
