/** The roots, and all that `next` leads to from them. */
export function reachable<T>(roots: T[], next: (from: T) => T[]): T[] {
  const found = new Set(roots)
  for (const item of found) for (const other of next(item)) found.add(other)
  return [...found]
}
