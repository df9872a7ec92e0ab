import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'

export function writeFiles(folder, files) {
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true })
    writeFileSync(join(folder, file), text)
  }
}

/** A folder with those files, which lasts as long as the test `t`. */
export function scratchFolder(t, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'dsh-scripts-'))
  t.after(() => rmSync(folder, { recursive: true }))
  writeFiles(folder, files)
  return folder
}
