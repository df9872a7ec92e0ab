import assert from 'node:assert/strict'
import { basename } from 'node:path'
import { it } from 'node:test'
import { bash, bodyOf, changeSettings, eachHost, isFirefox, makeRepository, work } from '../support/index.mjs'
import { BOARD_ON, boardTab, BoardUi, editBoard, fillBoard, haveATurn, importBoard } from './board-ui.mjs'
import { assertSound } from './soundness.mjs'
import { button, resultsIn, usePages } from './ui.mjs'

eachHost('the board in the page', { rows: [BOARD_ON] }, (host) => {
  const open = usePages(host)

  async function openBoard(session, look) {
    const ui = await open(session, look)
    // On a phone, later releases fold the tab into a menu.
    const folded = ui.page.getByRole('tablist').locator('xpath=..').locator('[aria-haspopup="menu"]')
    if (look?.width < 500 && host.can.foldTabs) await folded.click().then(() => ui.page.getByRole('menu').getByText('看板').click())
    else await boardTab(ui.page).click()
    return { ui, board: new BoardUi(ui.page) }
  }

  async function boardWith(columns, look) {
    const session = await host.session()
    await haveATurn(host, session)
    const ids = await fillBoard(host, session, columns)
    return { session, ids, edit: (action) => editBoard(host, session, action), ...(await openBoard(session, look)) }
  }

  /** The titles that the host has. */
  async function stored(session) {
    const { cards, layout } = await editBoard(host, session, { op: 'get' })
    return layout.columns.map((column) => column.cards.map((id) => cards.find((card) => card.id === id).title))
  }

  const answerTo = (page, op) => page.waitForResponse((answer) => bodyOf(answer.request()).includes(`"${op}"`))

  it('has a tab only while it is on, and starts from a template whose columns can be changed', async () => {
    const switchTo = (isOn) => changeSettings(host, { 'board.enabled': isOn })
    const session = await host.session()
    await haveATurn(host, session)
    const { ui, board } = await openBoard(session)
    await board.root.getByRole('button', { name: /^Development/ }).waitFor()
    await assertSound(ui, '.tc-board-tab')
    await switchTo(false)
    await boardTab(ui.page).waitFor({ state: 'detached' })
    await board.root.waitFor({ state: 'detached' })
    await switchTo(true)
    await boardTab(ui.page).click()

    await board.root.getByRole('button', { name: /^Development/ }).click()
    await button(board.column('Review'), 'Add card').click()
    await ui.page.keyboard.type('One\nTwo\n')
    await ui.press('Escape')
    await ui.hasFocus(button(board.column('Review'), 'Add card'))
    await board.shows([], [], ['One', 'Two'], [])
    await board.choose(board.button('Column actions: Backlog'), 'Rename')
    await ui.page.keyboard.type('Ideas\n')
    await ui.hasFocus(board.button('Column actions: Ideas'))
    await board.choose(board.button('Column actions: Review'), 'Delete column')
    await board.shows(['One', 'Two'], [], [])
    await board.button('Add column').click()
    await ui.page.keyboard.type('Later\n')
    await board.column('Later').waitFor()
    const { layout } = await editBoard(host, session, { op: 'get' })
    assert.deepEqual(
      layout.columns.map(({ title }) => title),
      ['Ideas', 'In progress', 'Done', 'Later'],
    )
  })

  it('shows the model’s edits during a drag, and the model sees the drop', { skip: isFirefox && 'Playwright cannot drop there' }, async () => {
    const { session, ids, ui, board } = await boardWith([
      ['A', 'B'],
      ['C', 'D'],
    ])
    const { board: otherTab } = await openBoard(session, { context: ui.page.context() })
    const plans = [
      { name: 'kanban_add_card', arguments: { title: 'Planned' } },
      { name: 'kanban_move_card', arguments: { id: ids.B, columnId: ids.Doing, toIndex: 0 } },
    ]
    const script = host.model.script([
      { calls: plans },
      { stall: 'start', calls: [{ name: 'kanban_get', arguments: {} }] },
    ])
    await ui.page.bringToFront()
    await board.pickUp('A')
    await session.prompt(script.prompt)
    await board.shows(['A', 'Planned'], ['B', 'C', 'D'], [])
    const moved = answerTo(ui.page, 'moveCard')
    await board.dropOn(board.card('D'))
    await moved
    for (const tab of [board, otherTab]) await tab.shows(['Planned'], ['B', 'C', 'A', 'D'], [])

    script.release(1)
    const seen = resultsIn(await script.requested(2)).at(-1)
    assert.match(seen, /Planned.*Doing.*\bB\b.*\bC\b.*\bA\b.*\bD\b.*Done/s)
    await board.pickUp('C')
    await board.dropOn(board.column('Done'))
    await board.shows(['Planned'], ['B', 'A', 'D'], ['C'])
  })

  it('moves cards by keyboard alone, also under a filter, and takes back a move that fails', async () => {
    const { session, ids, edit, ui, board } = await boardWith([
      ['fix A', 'B'],
      ['C', 'fix D', 'E', 'fix F'],
    ])
    await board.button('Column actions: To do').focus()
    await board.announces('Picked up “B”: To do, position 2 of 2.', () => ui.press('Tab', 'ArrowDown', 'Space'))
    await board.announces('Done, position 1 of 1.', () => ui.press('ArrowRight', 'ArrowRight'))
    await ui.press('Escape')
    await board.shows(['fix A', 'B'], ['C', 'fix D', 'E', 'fix F'], [])
    await ui.hasFocus(board.face('B'))
    await ui.press('Space', 'ArrowRight', 'Tab')
    await ui.hasFocus(board.column('To do').getByRole('button', { name: 'B', exact: true }))

    await board.search.fill('ＦＩＸ')
    await board.shows(['fix A'], ['fix D', 'fix F'], [])
    await board.face('fix A').press('Space')
    await ui.press('ArrowRight', 'ArrowDown')
    await edit({ op: 'moveCard', cardId: ids.B, columnId: ids.Doing, toIndex: 0 })
    await board.column('Doing').getByText('3 / 5').waitFor()
    const moved = answerTo(ui.page, 'moveCard')
    await board.announces('Dropped “fix A”: Doing, position 2 of 3.', () => ui.press('Space'))
    await moved
    assert.deepEqual(await stored(session), [[], ['B', 'C', 'fix D', 'E', 'fix A', 'fix F'], []])
    await ui.press('Control+z')
    await board.shows(['fix A'], ['fix D', 'fix F'], [])
    await ui.hasFocus(board.face('fix A'))

    const cut = Promise.withResolvers()
    await ui.page.route('**/api/task-control', (route) =>
      bodyOf(route.request()).includes('moveCard') ? cut.promise.then(() => route.abort()) : route.fallback(),
    )
    await board.cardMenu('fix A', 'Move to Done')
    await board.shows([], ['fix D', 'fix F'], ['fix A'])
    cut.resolve()
    await board.root.getByRole('alert').getByText('DSH did not answer').waitFor()
    await board.shows(['fix A'], ['fix D', 'fix F'], [])
    await ui.page.unrouteAll({ behavior: 'ignoreErrors' })
  })

  it('keeps typed text through a refusal, Escape and other people’s edits', async () => {
    const { ids, edit, ui, board } = await boardWith([['A', 'B']])
    await board.face('A').click()
    await ui.hasFocus(board.field('Title'))
    await board.field('Note').fill('My note')
    await edit({ op: 'updateCard', cardId: ids.A, fields: { title: 'Renamed', note: 'Their note' } })
    await board.dialog.getByText('Note: someone changed this meanwhile').waitFor()
    await ui.press('Escape')
    await ui.hasFocus(board.face('Renamed'))
    await ui.press('Enter')
    const label = board.dialog.getByLabel('Label')
    await label.fill('x'.repeat(5000))
    await button(board.dialog, 'Save').click()
    await board.dialog.getByRole('alert').getByText(/label/i).waitFor()
    await label.fill('ui')
    await board.dialog.getByLabel('Due date').fill('2020-03-04')
    for (const name of ['High', 'Green']) await board.dialog.getByRole('radio', { name }).check()
    const saved = answerTo(ui.page, 'updateCard')
    await button(board.dialog, 'Save').click()
    const fields = { note: 'My note', label: 'ui', priority: 'high', color: '#22c55e', dueDate: '2020-03-04' }
    assert.deepEqual(JSON.parse(bodyOf((await saved).request())).plan.board.action.fields, fields)
    await board.card('Renamed').getByText('Overdue · Mar 4, 2020').waitFor()
    for (const filter of ['Overdue', 'High priority', 'Label: ui']) {
      await board.choose(board.button('Filter'), filter)
      await board.shows(['Renamed'], [], [])
      await board.choose(board.button('Filter (1 on)'), 'All cards')
    }

    await board.face('B').click()
    await board.field('Title').fill('Still wanted')
    await edit({ op: 'deleteCards', cardIds: [ids.B] })
    await button(board.dialog, 'Save as new card').click()
    await board.shows(['Renamed', 'Still wanted'], [], [])
  })

  it('duplicates, deletes in bulk, restores, purges, undoes, and sends a card to another workspace', async () => {
    const elsewhere = await host.session()
    await host.addWorkspace(elsewhere.cwd)
    const { ui, board } = await boardWith([['A', 'B', 'C'], ['D']])
    await board.face('B').press('Delete')
    await ui.hasFocus(board.face('C'))
    await board.button('Select cards').click()
    for (const title of ['A', 'D']) await board.face(title).click()
    await board.button('Delete').click()
    await board.shows(['C'], [], [])
    await board.button('Trash').click()
    const inTrash = (name) => board.dialog.getByRole('group', { name, exact: true })
    await button(inTrash('D'), 'Restore').click()
    await button(inTrash('A'), 'Delete for good').click()
    await inTrash('A').waitFor({ state: 'detached' })
    await button(board.dialog, 'Empty trash').click()
    await board.dialog.getByText('The trash is empty.').waitFor()
    await ui.press('Control+z')
    await inTrash('B').waitFor()
    await ui.press('Escape')
    await board.shows(['C'], ['D'], [])

    await board.cardMenu('D', 'Move to another workspace…', basename(elsewhere.cwd))
    await board.shows(['C'], [], [])
    assert.deepEqual((await stored(elsewhere)).flat(), ['D'])
    await board.cardMenu('C', 'Duplicate')
    await board.column('To do').locator('.tc-card').nth(1).waitFor()
    await board.button('Undo').click()
    await board.shows(['C'], [], [])
  })

  it('says whose edit it undoes, and redoes from another tab by button and keys', async () => {
    const { session, ui, board } = await boardWith([['A']])
    const script = host.model.script([{ calls: [{ name: 'kanban_add_card', arguments: { title: 'Planned' } }] }])
    await session.prompt(script.prompt)
    await board.shows(['A', 'Planned'], [], [])
    const { ui: otherUi, board: other } = await openBoard(session, { context: ui.page.context() })
    await other.shows(['A', 'Planned'], [], [])
    assert.equal(await other.button('Redo').getAttribute('aria-disabled'), 'true')
    await other.announces("Undid the model's edit: Added k2 “Planned”", () => other.button('Undo').click())
    await other.announces('Undid your edit: Added k1 “A”', () => otherUi.press('Control+z'))

    await ui.page.bringToFront()
    await board.shows([], [], [])
    await board.announces('Redid your edit: Added k1 “A”', () => board.button('Redo').click())
    for (const key of ['Control+Shift+Z', 'Control+y']) {
      await ui.press(key)
      await board.shows(['A', 'Planned'], [], [])
      await ui.press('Control+z')
      await board.shows(['A'], [], [])
    }
  })

  it('takes typing while the host searches, and shows the answer to the last key', async () => {
    const { edit, ui, board } = await boardWith([['fix parser', 'fix docs', 'other']])
    await board.shows(['fix parser', 'fix docs', 'other'], [], [])
    const slow = Promise.withResolvers()
    await ui.page.route('**/api/task-control', (route) => slow.promise.then(() => route.fallback()))
    await board.search.pressSequentially('docs fix')
    assert.equal(await board.search.inputValue(), 'docs fix')
    slow.resolve()
    await board.shows(['fix docs'], [], [])
    await edit({ op: 'addCard', fields: { title: 'More', note: 'Fix the docs' } })
    await board.shows(['fix docs', 'More'], [], [])
    await ui.press('Escape')
    await board.shows(['fix parser', 'fix docs', 'other', 'More'], [], [])
    await ui.page.unrouteAll({ behavior: 'ignoreErrors' })
  })

  it('starts a card, shows its live phase and then its evidence, and has it accepted', async () => {
    const call = work({ hold: true })
    const script = host.model.script([
      { calls: [call] },
      { calls: [bash('echo hi > new.txt')] },
      { text: 'I wrote it.' },
    ])
    const { session, ui, board } = await boardWith([[{ title: 'Write it', note: script.prompt }]])
    makeRepository(session.cwd)

    const card = board.card('Write it')
    await board.cardMenu('Write it', 'Start as a task…')
    await board.field('Budget (optional)').fill('soonish')
    await ui.press('Enter')
    await board.dialog.getByRole('alert').getByText('soonish').waitFor()
    await board.field('Budget (optional)').fill('20 steps')
    await ui.press('Enter')
    await card.getByText('Running').waitFor()
    await host.work.started(call.key)
    await button(card, 'Pause task').click()
    await card.getByText('Pausing…').waitFor()
    host.work.release(call.key)
    await card.getByText(/^Paused/).waitFor()
    await assertSound(ui, '.tc-board-tab')
    await button(card, 'Resume task').click()

    await button(card, 'Result').click()
    for (const evidence of ['I wrote it.', 'new.txt', /^task\//]) await card.getByText(evidence).waitFor()
    await assertSound(ui, '.tc-board-tab')
    await button(card, 'Accept').click()
    await board.shows([], [], ['Write it'])
    await card.getByText('Accepted').waitFor()
    await board.cardMenu('Write it', 'Start again…')
    await button(board.dialog, 'Start').click()
    const { messages } = await script.requested(0, 2)
    assert.match(messages.map(({ text }) => text).join(), /I wrote it\./)
  })

  it('draws only the cards in view of a long column, and carries one to its end', async () => {
    const session = await host.session()
    const cards = Array.from({ length: 600 }, (_, at) => ({ id: `k${at}`, columnId: 'all', title: `Card ${at}` }))
    await importBoard(host, session, { columns: [{ id: 'all', title: 'All' }], cards })
    await haveATurn(host, session)
    const { ui, board } = await openBoard(session)
    await board.face('Card 0').press('Space')
    await ui.press('End', 'ArrowUp')
    const moved = answerTo(ui.page, 'moveCard')
    await ui.press('Space')
    await moved
    await board.card('Card 599').waitFor()
    await ui.hasFocus(board.face('Card 0'))
    await ui.page.waitForFunction(() => {
      const { left, bottom } = document.activeElement.getBoundingClientRect()
      return document.activeElement.contains(document.elementFromPoint(left + 20, bottom - 2))
    })
    assert.ok((await board.root.locator('.tc-card').count()) < 60)
    assert.deepEqual((await stored(session))[0].slice(-3), ['Card 598', 'Card 0', 'Card 599'])
  })

  it('keeps HTML as text, passes axe and fits a phone, in Chinese and the dark theme', async () => {
    const html = '<img src=x onerror="window.wasRun = true"><b>bold</b>'
    const cards = [
      { title: html, note: 'x'.repeat(500), label: '<b>ui</b>', priority: 'high', dueDate: '2020-01-02' },
      'B',
    ]
    const { ui, board } = await boardWith([cards], { locale: 'zh', theme: 'dark', width: 400 })
    await board.announces('已将 1 张卡片移入回收站。', () => board.face('B').press('Delete'))
    await board.card(html).getByText('已逾期 · 2020年1月2日').waitFor()
    await assertSound(ui, '.tc-board-tab')
    const layers = [
      [board.face(html), '.tc-dialog'],
      [board.button('回收站'), '.tc-dialog'],
      [board.card(html).locator('button'), '.tc-popup'],
      [board.button('选择卡片'), '.tc-board-selection, .tc-column'],
    ]
    for (const [opener, area] of layers) {
      await opener.click()
      await assertSound(ui, area)
      assert.equal(await ui.page.locator('.tc-root :is(img, b)').count(), 0)
      await ui.press('Escape')
      await ui.hasFocus(opener)
    }
  })
})
