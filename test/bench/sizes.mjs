// The sizes of what ships in dist/: the addon for each platform, and the client at gzip's default level.
// A KB is 1,000 bytes.
import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { distDir } from '../../scripts/lib/paths.ts'
import { SIZE_LIMIT, targets } from '../../scripts/lib/targets.ts'
import { MB, round } from './figures.mjs'

export function* sizes() {
  for (const { platform } of targets) {
    const { size } = statSync(join(distDir, 'addon', `${platform}.node`))
    const [ours, target] = [size, SIZE_LIMIT].map((bytes) => `${round(bytes / MB)} MB`)
    yield { label: `Addon, ${platform}`, ours, target, met: size <= SIZE_LIMIT }
  }
  const size = gzipSync(readFileSync(join(distDir, 'client.js'))).length / 1000
  yield { label: 'Client, gzipped', ours: `${round(size)} KB`, target: '60 KB', met: size <= 60 }
}
