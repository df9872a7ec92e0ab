import assert from 'node:assert/strict'
import { realpathSync } from 'node:fs'
import { it } from 'node:test'
import { addon, homes, start } from './support/stand-in.mjs'

const newHome = homes()

/** Returns a function that sends a host's board one action, and answers the job's questions as DSH would. */
function boardOf(host, workspace) {
  const planner = new addon.Planner(host.link.core)
  const answers = { session: { cwd: workspace.path }, workspaces: [workspace] }
  return async (action) => {
    const body = JSON.stringify({ plan: { board: { sessionId: 'task', action } } })
    const { reply, view } = await new Promise((resolve) => {
      const line = planner.start(JSON.stringify({ route: { body } }), (message) => {
        const { ask, done } = JSON.parse(message) ?? {}
        if (ask) line.answer(JSON.stringify(answers[ask.kind] ?? null))
        if (done) resolve(done)
      })
    })
    assert.ok(reply.ok, reply.error)
    return view
  }
}

it("the addon: two hosts edit a workspace's board at once, and a third reads every card back", async (t) => {
  const home = newHome()
  const workspace = { id: 'workspace', title: 'As DSH lists it', path: realpathSync.native(newHome()) }
  const boards = [1, 2, 3].map(() => boardOf(start(t, home, { board: { enabled: true } }), workspace))
  const titles = Array.from({ length: 10 }, (_, index) => `卡片 ${index}`)
  await Promise.all(titles.map((title, index) => boards[index % 2]({ op: 'addCard', fields: { title } })))

  const { title, cards } = await boards[2]({ op: 'get' })
  assert.deepEqual(cards.map((card) => card.title).toSorted(), titles)
  assert.equal(title, workspace.title)
})
