// Skip in the bar is stored with the task, so no way of going on runs that call.
import assert from 'node:assert/strict'
import { it } from 'node:test'
import { eachHost, finished, NEVER_RAN, RAN_ONCE, work } from '../support/index.mjs'
import { button, pausedBefore, resultsIn, usePages } from './ui.mjs'

const switchOf = (ui) => ui.bar.getByRole('radiogroup', { name: 'Deploy' })
const showsSkip = (ui) => switchOf(ui).getByRole('radio', { name: 'Skip', checked: true }).waitFor({ state: 'attached' })

eachHost('Skip in the bar', (host) => {
  const open = usePages(host)

  const WAYS = {
    'a timer': (_, session) => session.command('/pause for 1s'),
    async F8(ui) {
      await ui.page.getByRole('textbox').last().focus()
      await ui.press('F8')
      await ui.menuItem('Run').click()
    },
    async 'Step in the input bar'(ui, session) {
      await ui.resume.click()
      await ui.menuItem('Step').click()
      await session.until((state) => state.paused && state.pause.cause === 'step')
      await session.command('/resume rerun')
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
      const calls = [work({ description: 'Deploy' }), work({ description: 'Build' })]
      const task = await pausedBefore(host, calls)
      const ui = await open(task.session)
      await switchOf(ui).getByText('Skip').click()
      await task.session.until((state) => state.calls[0].choice === 'skip')

      await goOn(ui, task.session)
      const [skipped] = resultsIn(await finished(task, 1))
      assert.deepEqual(calls.map(({ key }) => host.work.runs(key)), [NEVER_RAN, RAN_ONCE])
      assert.match(skipped, /skip/i)
    })
  }
})
