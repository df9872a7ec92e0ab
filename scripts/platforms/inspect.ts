// What an addon's file says about where it will load.
import { createHash } from 'node:crypto'
import { existsSync, readFileSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { cacheDir, root } from '../lib/paths.ts'
import { Failure, outputOf } from '../lib/run.ts'
import { OLDEST_MACOS } from '../lib/targets.ts'

/** In the words of llvm-objdump. */
const FORMATS: Record<string, string> = {
  'linux-x64': 'elf64-x86-64',
  'linux-arm64': 'elf64-littleaarch64',
  'linux-x64-musl': 'elf64-x86-64',
  'darwin-arm64': 'mach-o arm64',
  'darwin-x64': 'mach-o 64-bit x86-64',
  'win32-x64': 'coff-x86-64',
}

/** The libraries that come with each system. Wine has more than Windows does, so a run there does not show this. */
const SYSTEM_LIBRARIES = [
  /^(lib(c|m|dl|pthread)\.so|ld-linux)/,
  /^(\/usr\/lib|\/System)\//,
  /^(api-ms-win-.*|kernel32|ntdll|advapi32|userenv|ws2_32|bcryptprimitives|shell32|combase|user32|iphlpapi)\.dll$/i,
]

function insist(isMet: unknown, complaint: string): asserts isMet {
  if (!isMet) throw new Failure(`The addon ${complaint}.`)
}

const dump = (path: string, ...options: string[]) => outputOf('llvm-objdump', [...options, path]) ?? ''

/** Throws a `Failure` on a flaw, and otherwise returns the facts. */
export function inspect(platform: string, path: string): string {
  insist(existsSync(path), `${path} is missing`)
  const bytes = readFileSync(path)
  for (const folder of [root, realpathSync(cacheDir), `${homedir()}/`]) {
    insist(!bytes.includes(folder), `names the folder ${folder}`)
  }

  const headers = dump(path, '--private-headers')
  const format = /file format (.*)/.exec(headers)?.[1]
  insist(format === FORMATS[platform], `is ${format}, not ${FORMATS[platform]}`)
  const libraries = [...headers.matchAll(/(?:NEEDED|DLL Name:|LC_LOAD_DYLIB\s+cmdsize \d+\s+name)\s+(\S+)/g)]
  insist(libraries.length > 0, 'names no library')
  for (const [, library] of libraries) {
    insist(SYSTEM_LIBRARIES.some((known) => known.test(library!)), `needs ${library}`)
  }

  const more = platform.startsWith('darwin') ? inspectForMacOS(path, bytes, headers) : newestGlibc(headers)
  return [`${bytes.length} bytes`, format, ...more].join(', ')
}

function newestGlibc(headers: string): string[] {
  const minors = [...headers.matchAll(/GLIBC_2\.(\d+)/g)].map(([, minor]) => Number(minor))
  return minors.length > 0 ? [`glibc 2.${Math.max(...minors)}`] : []
}

function inspectForMacOS(path: string, bytes: Buffer, headers: string): string[] {
  const oldest = /minos (\S+)/.exec(headers)?.[1]
  insist(oldest === OLDEST_MACOS, `needs macOS ${oldest}, not ${OLDEST_MACOS}`)
  insist(/ DYLIB .* NOUNDEFS .*TWOLEVEL/.test(headers), 'is not a library with every symbol bound')
  insist(dump(path, '--macho', '--exports-trie').includes('_napi_register_module_v1'), 'has no entry for Node')

  const signature = /LC_CODE_SIGNATURE\s+cmdsize \d+\s+dataoff (\d+)/.exec(headers)?.[1]
  insist(signature || !headers.includes('ARM64'), 'has no signature, without which Apple silicon refuses it')
  insist(!signature || coversFile(bytes, Number(signature)), 'does not match its signature')
  return [`macOS ${oldest}`, signature ? 'ad-hoc signature verified' : 'unsigned']
}

/** An ad-hoc signature's first blob is its code directory, which has the SHA-256 of every page before it. */
function coversFile(bytes: Buffer, signatureAt: number): boolean {
  const directory = bytes.subarray(signatureAt + bytes.readUInt32BE(signatureAt + 16))
  const [hashesAt, pages, end] = [16, 28, 32].map((field) => directory.readUInt32BE(field)) as [number, number, number]
  const pageSize = 2 ** directory.readUInt8(39)
  const hashes = Array.from({ length: pages }, (_, page) =>
    createHash('sha256')
      .update(bytes.subarray(page * pageSize, Math.min((page + 1) * pageSize, end)))
      .digest(),
  )
  const isWhole = end === signatureAt && pages === Math.ceil(end / pageSize)
  return isWhole && Buffer.concat(hashes).equals(directory.subarray(hashesAt, hashesAt + 32 * pages))
}
