import assert from 'node:assert/strict'
import { randomBytes } from 'node:crypto'
import { it } from 'node:test'
import { checkSizes } from '../../scripts/lib/sizes.ts'
import { targets } from '../../scripts/lib/targets.ts'
import { scratchFolder } from './scratch.mjs'

const SMALL = { 'client.js': '', ...Object.fromEntries(targets.map(({ platform }) => [`addon/${platform}.node`, ''])) }

it('an addon may have 5 MB and no more', (t) => {
  const distWith = (bytes) => scratchFolder(t, { ...SMALL, 'addon/win32-x64.node': Buffer.alloc(bytes) })
  checkSizes(distWith(5_000_000))
  assert.throws(() => checkSizes(distWith(5_000_001)), /Addon, win32-x64: 5000001 bytes/)
})

it('the client may have 100 KB once it is gzipped', (t) => {
  const distWith = (client) => scratchFolder(t, { ...SMALL, 'client.js': client })
  checkSizes(distWith(Buffer.alloc(1_000_000)))
  assert.throws(() => checkSizes(distWith(randomBytes(100_001))), /Client, gzipped/)
})
