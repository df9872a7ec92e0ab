// The sizes of what ships in dist/: the addon for each platform, and the client at gzip's default level.
import { distDir } from '../../scripts/lib/paths.ts'
import { sizesIn } from '../../scripts/lib/sizes.ts'
import { MB, round } from './figures.mjs'

const inUnits = (bytes) => (bytes < MB ? `${round(bytes / 1000)} KB` : `${round(bytes / MB)} MB`)

export function* sizes() {
  for (const { label, bytes, limit } of sizesIn(distDir)) {
    yield { label, ours: inUnits(bytes), target: inUnits(limit), met: bytes <= limit }
  }
}
