export interface Target {
  /** The addon's file name, without `.node`. */
  platform: string
  triple: string
  /** The oldest glibc that must load the addon. */
  glibc?: string
  rustFlags: string[]
}

export const OLDEST_MACOS = '11.0'

/** Without these the file would name the folder that it was built in. */
const MACOS = ['-Clink-arg=-Wl,-S', '-Clink-arg=-Wl,-install_name,@rpath/dsh_task_control.node']

/** The addons that dist/ ships. */
export const targets: Target[] = [
  { platform: 'linux-x64', triple: 'x86_64-unknown-linux-gnu', glibc: '2.17', rustFlags: [] },
  { platform: 'linux-arm64', triple: 'aarch64-unknown-linux-gnu', glibc: '2.17', rustFlags: [] },
  { platform: 'linux-x64-musl', triple: 'x86_64-unknown-linux-musl', rustFlags: ['-Ctarget-feature=-crt-static'] },
  { platform: 'darwin-arm64', triple: 'aarch64-apple-darwin', rustFlags: MACOS },
  { platform: 'darwin-x64', triple: 'x86_64-apple-darwin', rustFlags: MACOS },
  { platform: 'win32-x64', triple: 'x86_64-pc-windows-gnullvm', rustFlags: [] },
]

/** What cargo calls the addon on that platform. */
export function libraryName(platform: string): string {
  if (platform.startsWith('win32')) return 'dsh_task_control.dll'
  return `libdsh_task_control.${platform.startsWith('darwin') ? 'dylib' : 'so'}`
}
