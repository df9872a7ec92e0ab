import { join, resolve } from 'node:path'

export const root = resolve(import.meta.dirname, '../..')
/** Downloads and other things that are slow to make. Safe to delete. */
export const cacheDir = join(root, '.cache')
/** The installable package as `npm run build` last left it. */
export const stagedPackage = join(root, 'build/package')
/** The committed build output, which users install. */
export const distDir = join(root, 'dist')
export const cargoTargetDir = resolve(root, process.env.CARGO_TARGET_DIR ?? 'target')
