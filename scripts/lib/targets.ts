export interface Target {
  /** The addon's file name, without `.node`. */
  platform: string
  triple: string
  /** The oldest glibc that must load the addon. */
  glibc?: string
  rustFlags?: string[]
  env?: Record<string, string>
}

/** The addons that dist/ ships. */
export const targets: Target[] = [
  { platform: 'linux-x64', triple: 'x86_64-unknown-linux-gnu', glibc: '2.17' },
]

export function localPlatform(): string {
  const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } }
  const isMusl = process.platform === 'linux' && !header.glibcVersionRuntime
  return `${process.platform}-${process.arch}${isMusl ? '-musl' : ''}`
}

/** What cargo calls the addon on that platform. */
export function libraryName(platform: string): string {
  if (platform.startsWith('win32')) return 'dsh_task_control.dll'
  return `libdsh_task_control.${platform.startsWith('darwin') ? 'dylib' : 'so'}`
}
