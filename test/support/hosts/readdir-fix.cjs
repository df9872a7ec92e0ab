// Mends a packing fault of the DSH 0.1.2rc1 and 0.1.5rc1 wheels. Preload with NODE_OPTIONS=--require.
// For a packed folder, `readdir` gives names where entries are asked for, so no preset loads and no session starts.
const fs = require('node:fs')
const { registerHooks, syncBuiltinESMExports } = require('node:module')
const { join } = require('node:path')

function mendReaddir() {
  const { readdir } = fs.promises
  fs.promises.readdir = async (folder, options) => {
    const entries = await readdir(folder, options)
    const withType = (name) => Object.assign(fs.statSync(join(folder, name)), { name })
    return options?.withFileTypes && typeof entries[0] === 'string' ? entries.map(withType) : entries
  }
  syncBuiltinESMExports()
}

// The wheel puts its own `readdir` in place after this file has run, and before it loads DSH.
let isMended = false
registerHooks({
  resolve(specifier, context, next) {
    if (!isMended && specifier.startsWith('@deepseek-ai/')) {
      isMended = true
      mendReaddir()
    }
    return next(specifier, context)
  },
})
