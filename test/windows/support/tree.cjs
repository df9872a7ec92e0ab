// A command of several processes, each of which adds to a file of its own while it runs: `node tree.cjs [parts…]`.
// The command ends once there is a file `go`, and the others once there is a file `end`.
const { spawn } = require('node:child_process')
const { appendFileSync, existsSync } = require('node:fs')
const { createServer } = require('node:net')

const [role, ...parts] = process.argv[2] === 'as' ? process.argv.slice(3) : ['command', ...process.argv.slice(2)]
const start = (name, options, ...rest) => spawn(process.execPath, [__filename, 'as', name, ...rest], { stdio: 'ignore', ...options }).unref()

const PARTS = {
  child: () => start('child', {}, 'grandchild'),
  grandchild: () => start('grandchild', {}),
  detached: () => start('detached', { detached: true }),
  unmarked: () => start('unmarked', { env: { ...process.env, DSH_TASK_CONTROL_CALL: '' } }),
  orphan: () => start('starter', { detached: true }),
  server: () => start('server', { detached: true }),
}

function tick() {
  const deadline = Date.now() + 120_000
  setInterval(() => {
    appendFileSync(`${role}.ticks`, '.')
    if (!existsSync(role === 'command' ? 'go' : 'end') && Date.now() < deadline) return
    console.log(`${role} ended`)
    process.exit()
  }, 20)
}

for (const part of parts) PARTS[part]()
if (role === 'starter') start('orphan', { detached: true })
else if (role === 'server') createServer().listen(0, '127.0.0.1', tick)
else tick()
