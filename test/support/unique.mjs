// Names that differ between runs on a shared host, yet compare equal in transcripts.
import { randomBytes } from 'node:crypto'

export const UNIQUE_PREFIX = /uid[0-9a-f]{10}-/g

/** `name` behind a random prefix, which `script.transcript()` leaves out. */
export const unique = (name) => `uid${randomBytes(5).toString('hex')}-${name}`
