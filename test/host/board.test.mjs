// The board, as the model's tools and the page's route reach it. The Rust tests have the edits and the files in detail.
import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { before, it } from 'node:test'
import {
  bash,
  changeSettings,
  eachHost,
  ended,
  finished,
  git,
  inRepository,
  isPaused,
  startHost,
  subagent,
  toolResults,
  viewWhen,
  work,
} from '../support/index.mjs'

const TOOLS = `add_card add_column bulk_delete_cards delete_card delete_column duplicate_card get move_card
  move_card_to_workspace purge_card rename_column restore_card undo update_card`.split(/\s+/)

const kanban = (name, input = {}) => ({ name: `kanban_${name}`, arguments: input })
const nameOf = (tool) => tool.name ?? tool.function?.name ?? tool
const offered = ({ tools }) => tools.flatMap((tool) => nameOf(tool).match(/(?<=^kanban_).*/) ?? [])
const switchBoard = (host, enabled) => changeSettings(host, { board: { enabled } })
const ask = (host, sessionId, action = { op: 'get' }, since) =>
  host.route({ plan: { board: { sessionId, action, since } } })

async function edit(...request) {
  const { reply, view } = await ask(...request)
  assert.equal(reply.error, undefined)
  return view
}

const addCard = (title, note) => ({ op: 'addCard', fields: { title, note } })

/** The cards' titles, column by column, and the trash last. */
function outline({ cards, layout }) {
  const lists = [...layout.columns.map((column) => column.cards), layout.trash]
  return lists.map((ids) => ids.map((id) => cards.find((card) => card.id === id).title))
}

/** Makes the model call these tools in one turn, and resolves with its last request. */
async function call(host, session, ...calls) {
  const script = host.model.script(calls.length > 0 ? [{ calls }] : [])
  await session.prompt(script.prompt)
  const request = await script.requested(Math.min(calls.length, 1))
  await session.idle()
  return { ...request, results: toolResults(request).slice(-calls.length) }
}

async function workspace(host) {
  const session = await host.session()
  await host.addWorkspace(session.cwd)
  const id = await host.evaluate(
    async (ctx, path) => (await ctx.workspaceRegistry.resolveByPath(path)).id,
    session.cwd,
  )
  return { session, id }
}

eachHost('the board', (host) => {
  before(() => switchBoard(host, true))

  it('is switched at once, and when off leaves the requests as they are with no plugin', async (t) => {
    const bare = await startHost(host.version, { plugin: false })
    t.after(() => Promise.all([bare.close(), switchBoard(host, true)]))
    const { session: bareSession, script } = await bare.run([])
    const without = await script.requested(0)
    await bareSession.idle()

    const session = await host.session()
    const on = await call(host, session)
    assert.deepEqual(offered(on), TOOLS)
    const added = JSON.stringify(on.body.tools).length - JSON.stringify(without.body.tools).length
    t.diagnostic(`The tools add ${added} characters to a request.`)
    assert.ok(added < 5000)

    await switchBoard(host, false)
    assert.match((await ask(host, session.id)).reply.error, /board is off.*board\.enabled/)
    assert.deepEqual(offered(await call(host, session)), [])
    const task = await host.run([])
    const off = await finished(task, 0)
    const plain = ({ system }, at) =>
      system.replaceAll(at.workspace, '').replaceAll(/session-[\da-f-]{36}|127\.0\.0\.1:\d+/g, '')
    const transcript = (of, at) => of.transcript(at.workspace, new URL(at.url).host)
    assert.deepEqual(
      [off.body.tools, plain(off, host), transcript(task.script, host)],
      [without.body.tools, plain(without, bare), transcript(script, bare)],
    )

    await switchBoard(host, true)
    assert.deepEqual(offered(await call(host, session)), TOOLS)
  })

  it("the model and the page see each other's edits", async () => {
    const [{ session }, other] = [await workspace(host), await workspace(host)]
    const { id } = await edit(host, session.id)
    const seen = viewWhen(
      host,
      `board:${id}`,
      () => ask(host, session.id),
      (view) => view.layout.columns[3]?.title === 'Next',
    )
    const { results } = await call(
      host,
      session,
      kanban('add_card', { title: 'Parser' }),
      kanban('add_card', { title: 'Docs', columnId: 'Doing', priority: 'urgent', dueDate: '2027/3/4' }),
      kanban('update_card', { id: 'k1', note: 'With tests', color: 'red' }),
      kanban('duplicate_card', { id: 'k1' }),
      kanban('duplicate_card', { id: 'k2' }),
      kanban('bulk_delete_cards', { ids: ['k3', 'k4'] }),
      kanban('restore_card', { id: 'k3' }),
      kanban('purge_card', { id: 'k4' }),
      kanban('move_card_to_workspace', { id: 'k3', workspaceId: other.id }),
      kanban('move_card', { id: 'k1', columnId: 'c2', toIndex: 0 }),
      kanban('add_column', { title: 'Later' }),
      kanban('add_column', { title: 'Never' }),
      kanban('delete_column', { id: 'Never' }),
      kanban('delete_card', { id: 'k2' }),
      kanban('rename_column', { id: 'Later', title: 'Next' }),
      kanban('move_card', { id: 'k1', columnId: 'Nowhere' }),
    )
    const refused = results.filter(({ isError }) => isError)
    assert.equal(refused.length, 1)
    assert.match(refused[0].text, /“Nowhere” does not name one column\. Columns: c1 “To do”/)
    assert.equal(results[0].text, 'Added k1 “Parser” to c1 “To do”.')
    assert.deepEqual(outline(await seen), [[], ['Parser'], [], [], ['Docs']])
    assert.deepEqual(outline(await edit(host, other.session.id)), [['Parser'], [], [], []])

    await edit(host, session.id, { op: 'undo' })
    const { revision } = await edit(host, session.id, { op: 'undo' })
    const delta = await edit(host, session.id, addCard('By hand'), revision)
    assert.deepEqual([delta.isWhole, delta.cards.map((card) => card.id)], [false, ['k5']])
    const [read] = (await call(host, session, kanban('get'))).results
    assert.deepEqual(read.text.split('\n').slice(1), [
      'Column c1 “To do” (1):',
      '{"id":"k5","title":"By hand"}',
      'Column c2 “Doing” (2):',
      '{"id":"k1","title":"Parser","note":"With tests","color":"#ef4444"}',
      '{"id":"k2","title":"Docs","priority":"high","dueDate":"2027-03-04"}',
      'Column c3 “Done” (0):',
      'Column c4 “Later” (0):',
    ])
  })

  it("a model undoes only its own edits, and the user anyone's", async () => {
    const { session } = await workspace(host)
    const other = `session-${randomUUID()}`
    await host.rpc(...host.dialect.createSession({ sessionId: other, cwd: session.cwd }))
    const undo = async (by) => (await call(host, by, kanban('undo'))).results[0]
    const titles = async () => outline(await edit(host, session.id))[0]
    await call(host, session, kanban('add_card', { title: 'Plan' }), kanban('update_card', { id: 'k1', title: 'New' }))
    await edit(host, session.id, addCard('By hand'))
    assert.match((await undo(await host.session(other))).text, /None of the edits that can be undone is yours/)
    assert.equal((await undo(session)).text, 'Undid your edit: Changed k1 “Plan”: title “New”.')
    assert.deepEqual(await titles(), ['Plan', 'By hand'])

    await edit(host, session.id, { op: 'updateCard', cardId: 'k1', fields: { note: 'Mine' } })
    const refused = await undo(session)
    assert.ok(refused.isError)
    assert.match(refused.text, /the user's edit to the same card or column: Changed k1 “Plan”: note “Mine”/)
    assert.equal((await edit(host, session.id)).cards[0].note, 'Mine')

    const said = []
    for (const tab of [session.id, other, other]) said.push((await ask(host, tab, { op: 'undo' })).reply.text)
    assert.deepEqual(said, [
      'Undid your edit: Changed k1 “Plan”: note “Mine”.',
      'Undid your edit: Added k2 “By hand” to c1 “To do”.',
      "Undid an edit by another session's model: Added k1 “Plan” to c1 “To do”.",
    ])
  })

  it('redo brings back what another tab has undone, also after a restart and an edit by the model', async () => {
    const { session } = await workspace(host)
    await edit(host, session.id, addCard('By hand', 'A long thought'))
    assert.deepEqual((await edit(host, session.id, { op: 'undo' })).cards, [])
    await call(host, session, kanban('add_card', { title: 'Planned', columnId: 'Doing' }))
    await host.stop('SIGKILL')
    await host.restart()
    const view = await edit(host, session.id, { op: 'redo' })
    assert.deepEqual([outline(view), view.cards[0].note], [[['By hand'], ['Planned'], [], []], 'A long thought'])
  })

  it("a subagent uses its task's board, unless its tool filter says otherwise", async () => {
    const child = host.model.script([{ calls: [kanban('add_card', { title: 'From below' })] }])
    const { session, script } = await host.run([{ calls: [subagent(child)] }, { calls: [kanban('undo')] }])
    await child.requested(1)
    assert.match(toolResults(await script.requested(2)).at(-1).text, /None of the edits that can be undone is yours/)
    assert.deepEqual(outline(await edit(host, session.id))[0], ['From below'])

    // As DSH does for a `toolFilter`, before it announces the agent.
    await host.evaluate((ctx) => {
      const restrict = ({ agent }) => void (stop(), agent.ctx.get('tools').restrict({ allow: ['work'] }))
      const stop = ctx.on('agent/created', restrict, { prepend: true })
    })
    assert.deepEqual(offered(await call(host, await host.session())), [])
  })

  it("another plugin's tool keeps its name, whichever loads first", async () => {
    const session = await host.session()
    await host.evaluate((ctx) => {
      const output = { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] }
      const theirs = { name: 'kanban_get', description: 'Theirs', parameters: { type: 'object' }, output }
      globalThis.removeTheirs = ctx.get('tools').register({ ...theirs, execute: async () => 'theirs' })
    })
    const read = async () => (await call(host, session, kanban('get'))).results[0].text
    assert.equal(await read(), 'theirs')
    await host.setPluginLoaded(false)
    assert.deepEqual(offered(await call(host, session)), ['get'])
    await host.setPluginLoaded(true)
    assert.equal(await read(), 'theirs')
    await host.evaluate(() => void globalThis.removeTheirs())
    assert.match(await read(), /^The board of/)
  })

  it("imports dsh-project-kanban's file of this workspace", async () => {
    const { session, id } = await workspace(host)
    const path = join(session.cwd, `kanban-board-${id}.json`)
    const cards = [
      { id: 'k3', columnId: 'c2', title: 'Open' },
      { id: 'k4', columnId: 'c1', title: 'Archived', archived: true },
    ]
    const file = JSON.stringify({ columns: ['c1', 'c2'].map((column) => ({ id: column, title: column })), cards })
    writeFileSync(path, file)
    writeFileSync(join(session.cwd, 'kanban-board-default.json'), '{}')
    assert.deepEqual(outline(await edit(host, session.id)), [[], ['Open'], ['Archived']])
    assert.equal(readFileSync(path, 'utf8'), file)
  })

  it('names a file that is not UTF-8, imports it once it is mended, and can undo that', async () => {
    const { session, id } = await workspace(host)
    const path = join(session.cwd, `kanban-board-${id}.json`)
    const cards = [{ id: 'k1', columnId: 'c1', title: 'Café' }]
    const file = JSON.stringify({ columns: [{ id: 'c1', title: 'Ideas' }], cards }, null, 2)
    writeFileSync(path, file, 'latin1')
    const refused = await edit(host, session.id)
    assert.deepEqual([refused.exists, refused.cards], [false, []])
    assert.match(refused.problems[0], /was not imported: line 12 is not UTF-8/)
    assert.match((await call(host, session, kanban('get'))).results[0].text, /line 12 is not UTF-8/)

    writeFileSync(path, file)
    const imported = await edit(host, session.id)
    assert.deepEqual([outline(imported), imported.problems], [[['Café'], []], []])
    await edit(host, session.id, { op: 'undo' })
    assert.deepEqual((await edit(host, session.id)).cards, [])
    assert.deepEqual(outline(await edit(host, session.id, { op: 'redo' })), [['Café'], []])
  })

  it('a card starts once, keeps its evidence for the next try, and is accepted only when its task has ended', async () => {
    const { session } = await inRepository(host)
    const held = work({ hold: true })
    const planning = [bash('touch made.txt'), kanban('add_card', { title: 'Found on the way' }), held]
    const first = host.model.script([{ calls: planning }, { text: 'The parser is written.' }])
    await edit(host, session.id, addCard('Write the parser', first.prompt))
    const [start, accept] = ['startCard', 'acceptCard'].map((op) => ({ op, cardId: 'k1' }))
    const refusal = async (action) => (await ask(host, session.id, action)).reply.error
    const taskOf = ({ cards }) => cards.find(({ id }) => id === 'k1').task
    const readTask = async () =>
      JSON.parse((await call(host, session, kanban('get', { id: 'k1' }))).results[0].text).task
    assert.match(await refusal(accept), /has not been started/)
    assert.ok(await refusal({ ...start, budget: 'plenty' }))

    const tabs = await Promise.all([edit(host, session.id, start), edit(host, session.id, start)])
    const { sessionId } = taskOf(tabs[0])
    assert.deepEqual(taskOf(tabs[1]), { sessionId, accepted: false })
    assert.equal(git(session.cwd, 'worktree', 'list').split('\n').length, 2)
    await host.work.started(held.key)
    assert.deepEqual(outline(await edit(host, sessionId)), [['Found on the way'], ['Write the parser'], [], []])
    assert.match(await refusal(accept), /has not ended/)
    assert.match(await refusal({ ...start, previous: sessionId }), /has not ended/)
    assert.equal((await readTask()).state, 'running or paused')

    host.work.release(held.key)
    await ended(host, sessionId)
    assert.deepEqual(await readTask(), {
      state: 'completed, not yet accepted',
      branch: 'task/write-the-parser',
      answer: 'The parser is written.',
      files: 'made.txt (added)',
    })
    const accepted = await edit(host, session.id, accept)
    assert.deepEqual([outline(accepted)[2], taskOf(accepted).accepted], [['Write the parser'], true])
    const copied = await edit(host, session.id, { op: 'duplicateCard', cardId: 'k1' })
    assert.equal(copied.cards.at(-1).task, null)

    const second = host.model.script([{ calls: [work()] }, { calls: [work()] }])
    await edit(host, session.id, { op: 'updateCard', cardId: 'k1', fields: { note: second.prompt } })
    const again = await edit(host, session.id, { ...start, previous: sessionId, budget: '1 step' })
    assert.deepEqual([outline(again)[1], taskOf(again).accepted], [['Write the parser'], false])
    assert.match(JSON.stringify((await second.requested(0)).messages), /The parser is written\./)
    const retry = await host.session(taskOf(again).sessionId)
    await retry.until(isPaused)
    assert.match(await refusal(accept), /has not ended/)

    let view = again
    while (view.undoSteps > 0) view = await edit(host, session.id, { op: 'undo' })
    assert.deepEqual([outline(view), taskOf(view)], [[[], [], [], ['Write the parser']], taskOf(again)])
    await retry.command('/cancel')
  })

  it('no acknowledged edit is lost to a second host or to kill -9', async (t) => {
    const other = await startHost(host.version, { env: { DSH_TASK_CONTROL_STATE_DIR: host.stateDir } })
    t.after(() => other.close())
    const session = await host.session()
    const twin = `session-${randomUUID()}`
    await other.rpc(...other.dialect.createSession({ sessionId: twin, cwd: session.cwd }))

    // More than a file takes before it is written afresh. The kill comes while other edits are under way.
    const acknowledged = []
    let killed
    async function write(on, sessionId, writer) {
      for (let count = 0; !killed; count++) {
        const title = `${writer}-${count}`
        const answer = await ask(on, sessionId, addCard(title)).catch((error) => assert.ok(killed, error))
        if (!answer) return
        assert.equal(answer.reply.error, undefined)
        if (acknowledged.push(title) < 300 || !['here0-0', 'there0-0'].every((first) => acknowledged.includes(first)))
          continue
        killed ??= Promise.all([host.stop('SIGKILL'), other.stop('SIGKILL')])
      }
    }
    await call(host, session)
    await Promise.all([0, 1].flatMap((n) => [write(host, session.id, `here${n}`), write(other, twin, `there${n}`)]))
    await killed
    await host.restart()

    const view = await edit(host, session.id)
    const titles = new Set(outline(view)[0])
    assert.deepEqual([acknowledged.filter((title) => !titles.has(title)), view.problems], [[], []])
    assert.equal(titles.size, view.cards.length)
    assert.equal(view.undoSteps, 50)
    assert.equal((await edit(host, session.id, { op: 'undo' })).cards.length, titles.size - 1)
  })
})
