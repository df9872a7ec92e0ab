// Builds and tests may run side by side in one checkout, so nothing here ever exposes a half-written result.
import { createHash, randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import { cacheDir } from './paths.ts'

function draftPath(): string {
  const drafts = join(cacheDir, 'drafts')
  mkdirSync(drafts, { recursive: true })
  return join(drafts, randomUUID())
}

export function replaceFile(path: string, content: string | Uint8Array): void {
  const draft = draftPath()
  writeFileSync(draft, content)
  mkdirSync(dirname(path), { recursive: true })
  renameSync(draft, path)
}

/** Lends an empty folder on the checkout's file system. */
export async function withDraftFolder<T>(borrow: (folder: string) => T | Promise<T>): Promise<T> {
  const folder = draftPath()
  mkdirSync(folder)
  try {
    return await borrow(folder)
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}

/** Makes `folder` unless it exists. `fill` works in a draft, so what it writes must survive a move. */
export async function ensureFolder(folder: string, fill: (draft: string) => void | Promise<void>): Promise<void> {
  if (existsSync(folder)) return
  await withDraftFolder(async (draft) => {
    await fill(draft)
    mkdirSync(dirname(folder), { recursive: true })
    try {
      renameSync(draft, folder)
    } catch (error) {
      const anotherRunMadeIt = existsSync(folder)
      if (!anotherRunMadeIt) throw error
    }
  })
}

/** The files below `folder`, sorted, as relative paths with forward slashes. */
export function filesIn(folder: string): string[] {
  if (!existsSync(folder)) return []
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll(sep, '/'))
    .toSorted()
}

/** The same without hidden files, which are an editor's or a file manager's. */
export function sourcesIn(folder: string): string[] {
  return filesIn(folder).filter((file) => !`/${file}`.includes('/.'))
}

export type NamedContent = [name: string, content: string | Uint8Array]

export function hashContents(contents: NamedContent[]): string {
  const hash = createHash('sha256')
  for (const [name, content] of contents) hash.update(`${name}\0${Buffer.byteLength(content)}\0`).update(content)
  return hash.digest('hex')
}

export function hashFiles(folder: string, files = filesIn(folder)): string {
  return hashContents(files.map((file) => [file, readFileSync(join(folder, file))]))
}
