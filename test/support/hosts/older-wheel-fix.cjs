// Mends two packing faults of the DSH 0.1.2rc1 and 0.1.5rc1 wheels. Preload with NODE_OPTIONS=--require.
const fs = require('node:fs')
const { registerHooks, syncBuiltinESMExports } = require('node:module')
const { join } = require('node:path')

/** For a packed folder, `readdir` gives names where entries are asked for, so no preset loads and no session starts. */
function mendReaddir() {
  const { readdir } = fs.promises
  fs.promises.readdir = async (folder, options) => {
    const entries = await readdir(folder, options)
    const withType = (name) => Object.assign(fs.statSync(join(folder, name)), { name })
    return options?.withFileTypes && typeof entries[0] === 'string' ? entries.map(withType) : entries
  }
  syncBuiltinESMExports()
}

/** A profile reaches the packed packages through stand-ins that declare no browser half, so the page stays empty. */
function pastStandIn(resolved) {
  const index = resolved.url.match(/\/profiles\/node_modules\/.*\/entry-(\d+)\.js$/)?.[1]
  if (!index) return resolved
  const { dsh } = JSON.parse(fs.readFileSync(new URL('package.json', resolved.url), 'utf8'))
  return { ...resolved, url: Object.values(dsh.moduleFallback.targets)[index] }
}

let isMended = false
registerHooks({
  resolve(specifier, context, next) {
    // The wheel puts its own `readdir` in place after this file has run, and before it loads DSH.
    if (!isMended && specifier.startsWith('@deepseek-ai/')) {
      isMended = true
      mendReaddir()
    }
    return pastStandIn(next(specifier, context))
  },
})
