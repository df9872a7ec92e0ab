// The sizes of the built addon for each platform, and of the client at gzip's default level. A KB is 1,000 bytes.
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { stagedPackage } from '../../scripts/lib/paths.ts'
import { MB, round } from './figures.mjs'

export function* sizes() {
  const addons = join(stagedPackage, 'dist/addon')
  for (const name of readdirSync(addons).filter((file) => file.endsWith('.node'))) {
    const size = statSync(join(addons, name)).size / MB
    yield { label: `Addon, ${name}`, ours: `${round(size)} MB`, target: '2 MB', met: size <= 2 }
  }
  const size = gzipSync(readFileSync(join(stagedPackage, 'dist/client.js'))).length / 1000
  yield { label: 'Client, gzipped', ours: `${round(size)} KB`, target: '60 KB', met: size <= 60 }
}
