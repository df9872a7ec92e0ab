/** A browser's limit for one host over HTTP/1.1, shared by all its tabs. */
const CONNECTIONS = 6

/**
 * DSH's hot reload, which is on by default, holds a connection for each open tab. With five tabs a long poll would
 * take the last one, and every request of DSH's own would wait for it.
 */
export function hasConnectionToSpare(openTabs: number): boolean {
  const boot: { entries?: { id: string }[] } | undefined = Reflect.get(window, '__DSH_BOOT__')
  const isHotReloading = boot?.entries?.some(({ id }) => id === '@deepseek-ai/dsh-client-hmr')
  const held = isHotReloading ? openTabs : 0
  return CONNECTIONS - held >= 2
}
