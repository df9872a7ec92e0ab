// How large the shipped files may be. A KB is 1,000 bytes.
import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { Failure } from './run.ts'
import { targets } from './targets.ts'

const ADDON_LIMIT = 5_000_000
const CLIENT_LIMIT = 100_000

export interface Size {
  label: string
  bytes: number
  limit: number
}

export function sizesIn(dist: string): Size[] {
  const addons = targets.map(({ platform }) => ({
    label: `Addon, ${platform}`,
    bytes: statSync(join(dist, 'addon', `${platform}.node`)).size,
    limit: ADDON_LIMIT,
  }))
  const client = gzipSync(readFileSync(join(dist, 'client.js')))
  return [...addons, { label: 'Client, gzipped', bytes: client.length, limit: CLIENT_LIMIT }]
}

export function checkSizes(dist: string): void {
  const complaints = sizesIn(dist)
    .filter(({ bytes, limit }) => bytes > limit)
    .map(({ label, bytes, limit }) => `${label}: ${bytes} bytes, over the limit of ${limit}.`)
  if (complaints.length > 0) throw new Failure(complaints.join('\n'))
}
