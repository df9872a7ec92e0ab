// The pinned tools that build the addon for every platform. Zig is the linker, and brings each system's C library.
import { mkdirSync, readdirSync, realpathSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { ensureFolder, replaceFile } from './files.ts'
import { cacheDir } from './paths.ts'
import { Failure, pipInstall, run } from './run.ts'

const RUST = '1.100.1'
/** The newest that conda-forge has, for where rustup can fetch nothing. `msrv` in clippy.toml holds the code to it. */
const FALLBACK_RUST = '1.96.0'
const ZIG = '0.17.1'
const ZIGBUILD = '0.25.1'

/** What `sys-locale` and `chrono` call. The link fails, with its name, on a function that is missing here. */
const CORE_FOUNDATION = `--- !tapi-tbd
tbd-version: 4
targets: [ x86_64-macos, arm64-macos ]
install-name: /System/Library/Frameworks/CoreFoundation.framework/Versions/A/CoreFoundation
current-version: 150
compatibility-version: 150
exports:
  - targets: [ x86_64-macos, arm64-macos ]
    symbols: [ _CFArrayGetCount, _CFArrayGetValueAtIndex, _CFLocaleCopyPreferredLanguages, _CFRelease,
               _CFStringGetBytes, _CFStringGetCStringPtr, _CFStringGetLength, _CFTimeZoneCopySystem,
               _CFTimeZoneGetName, _CFTimeZoneResetSystem ]
...
`

export interface CrossTools {
  /** `.cache` with links resolved: checkouts that share it then give cargo the same flags. */
  cache: string
  sysroot: string
  /** Stand-ins for the libraries that only the linker looks at. */
  stubs: string
  /** Puts the tools in front of any others. */
  env: NodeJS.ProcessEnv
}

export async function ensureCrossTools(): Promise<CrossTools> {
  mkdirSync(cacheDir, { recursive: true })
  const cache = realpathSync(cacheDir)
  const sysroot = await ensureRust(cache)
  const zig = join(cache, `zig-${ZIG}-zigbuild-${ZIGBUILD}`)
  await ensureFolder(zig, (draft) => pipInstall(draft, [`ziglang==${ZIG}`, `cargo-zigbuild==${ZIGBUILD}`]))

  const stubs = join(cache, 'link-stubs')
  replaceFile(join(stubs, 'CoreFoundation.framework/CoreFoundation.tbd'), CORE_FOUNDATION)
  // napi's build script insists on these two, though it finds Node's functions at load time.
  replaceFile(join(stubs, 'libnode.dll'), '')
  replaceFile(join(stubs, 'libnode.a'), '!<arch>\n')

  const PATH = [join(sysroot, 'bin'), join(zig, 'bin'), process.env.PATH].join(delimiter)
  // The tool that strips the macOS addons looks there for LLVM.
  const LD_LIBRARY_PATH = join(sysroot, 'lib')
  return { cache, sysroot, stubs, env: { PATH, LD_LIBRARY_PATH, PYTHONPATH: zig, LIBNODE_PATH: stubs } }
}

/** Rust with its library's sources. Returns its folder. */
async function ensureRust(cache: string): Promise<string> {
  try {
    return await rustFromRustup(join(cache, `rustup-${RUST}`))
  } catch (error) {
    if (!(error instanceof Failure)) throw error
    console.error(`rustup cannot fetch Rust ${RUST} with its sources. Using ${FALLBACK_RUST} from conda-forge.`)
    return await rustFromConda(join(cache, `rust-${FALLBACK_RUST}`))
  }
}

/** In a home of its own, so that the contributor's toolchains stay as they are. */
async function rustFromRustup(home: string): Promise<string> {
  const install = ['toolchain', 'install', RUST, '--profile', 'minimal', '--component', 'rust-src', '--no-self-update']
  await ensureFolder(home, (draft) => run('rustup', install, { env: { RUSTUP_HOME: draft } }))
  const toolchains = join(home, 'toolchains')
  return join(toolchains, readdirSync(toolchains)[0]!)
}

async function rustFromConda(folder: string): Promise<string> {
  const create = ['create', '--quiet', '--yes', '--channel', 'conda-forge']
  const packages = [`rust=${FALLBACK_RUST}`, `rust-src=${FALLBACK_RUST}`]
  await ensureFolder(folder, (draft) => run('micromamba', [...create, '--prefix', draft, ...packages]))
  return folder
}
