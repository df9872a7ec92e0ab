// Skip in the bar is stored with the task, so no way of going on runs that call.
import assert from 'node:assert/strict'
import { it } from 'node:test'
import { bodyOf, eachHost, finished, giveItAChance, NEVER_RAN, RAN_ONCE, work } from '../support/index.mjs'
import { button, pausedBefore, resultsIn, usePages } from './ui.mjs'

const switchOf = (ui) => ui.bar.getByRole('radiogroup', { name: 'Deploy' })
const showsSkip = (ui) => switchOf(ui).getByRole('radio', { name: 'Skip', checked: true }).waitFor({ state: 'attached' })
const skip = (ui) => switchOf(ui).getByRole('radio', { name: 'Skip' }).click()

/** Hands the page's requests of one kind to `handle`. */
const intercept = ({ page }, op, handle) =>
  page.route('**/api/task-control', (route) => (JSON.parse(bodyOf(route.request())).action?.op === op ? handle(route) : route.fallback()))

eachHost('Skip in the bar', (host) => {
  const open = usePages(host)

  async function openPaused() {
    const calls = [work({ description: 'Deploy' }), work({ description: 'Build' })]
    const task = await pausedBefore(host, calls)
    return { task, ui: await open(task.session), runs: () => calls.map(({ key }) => host.work.runs(key)) }
  }

  const WAYS = {
    'a timer': (_, session) => session.command('/pause for 1s'),
    async F8(ui) {
      await ui.page.getByRole('textbox').last().focus()
      await ui.press('F8')
      await ui.page.getByText('You chose to skip it, and that stands.').waitFor()
      await ui.menuItem('Run').click()
    },
    async 'Step in the input bar'(ui, session) {
      await ui.resume.click()
      await ui.menuItem('Step').click()
      await session.until((state) => state.paused && state.pause.cause === 'step')
      await session.command('/resume rerun')
    },
    async 'the overview'(ui) {
      await ui.overviewButton.click()
      await ui.overview.getByText(/1 call to run or skip/).waitFor()
      await button(ui.overview, 'Resume task').click()
      await ui.menuItem('Run').click()
    },
    async 'a reload'(ui) {
      await ui.page.reload()
      await showsSkip(ui)
      await button(ui.bar, 'Resume').click()
    },
    async 'another tab'(ui, session) {
      const other = await open(session, { context: ui.page.context() })
      await showsSkip(other)
      await button(other.bar, 'Resume').click()
    },
  }

  for (const [way, goOn] of Object.entries(WAYS)) {
    it(`holds through ${way}`, async () => {
      const { task, ui, runs } = await openPaused()
      await skip(ui)
      await task.session.until((state) => state.calls[0].choice === 'skip')

      await goOn(ui, task.session)
      const [skipped] = resultsIn(await finished(task, 1))
      assert.deepEqual(runs(), [NEVER_RAN, RAN_ONCE])
      assert.match(skipped, /skip/i)
    })
  }

  it('leaves nothing to ask once every call has a choice', async () => {
    const { task, ui, runs } = await openPaused()
    await skip(ui)
    await ui.bar.getByRole('radio', { name: 'Skip' }).last().click()
    await ui.resume.and(ui.page.locator(':not([aria-haspopup])')).click()
    await finished(task, 1)
    assert.deepEqual(runs(), [NEVER_RAN, NEVER_RAN])
  })

  it('holds against a Resume from a page that has not heard of it', async () => {
    const { task, ui, runs } = await openPaused()
    await intercept(ui, 'resume', async (route) => {
      await host.service('choose', task.session.id, { [task.script.callId(0, 0)]: 'skip' })
      await route.continue()
    })
    await button(ui.bar, 'Resume').click()
    await finished(task, 1)
    assert.deepEqual(runs(), [NEVER_RAN, RAN_ONCE])
  })

  it('is not overtaken by Resume, however slow it is', async () => {
    const { task, ui, runs } = await openPaused()
    const slow = Promise.withResolvers()
    await intercept(ui, 'choose', (route) => slow.promise.then(() => route.continue()))
    await skip(ui)
    await button(ui.bar, 'Resume').click()
    await giveItAChance(host)
    assert.deepEqual([runs(), await switchOf(ui).getAttribute('aria-busy')], [[NEVER_RAN, NEVER_RAN], 'true'])

    slow.resolve()
    await finished(task, 1)
    assert.deepEqual(runs(), [NEVER_RAN, RAN_ONCE])
  })

  it('is not shown as made when it is lost, and stops the next Resume', async () => {
    const { task, ui, runs } = await openPaused()
    await intercept(ui, 'choose', (route) => route.abort())
    await skip(ui)
    await ui.says(/^Your choice was not stored/)
    await switchOf(ui).getByRole('radio', { name: 'Run', checked: true }).waitFor({ state: 'attached' })
    await button(ui.bar, 'Resume').click()
    await ui.says(/^Nothing was resumed/)
    assert.deepEqual([(await task.session.state()).phase, runs()], ['paused', [NEVER_RAN, NEVER_RAN]])

    await button(ui.bar, 'Resume').click()
    await finished(task, 1)
    assert.deepEqual(runs(), [RAN_ONCE, RAN_ONCE])
  })
})
