import assert from 'node:assert/strict'
import { it } from 'node:test'
import axe from 'axe-core'
import { bash, eachHost, work } from '../support/index.mjs'
import { button, pausedBefore, runningCall, usePages } from './ui.mjs'

const LOOKS = [
  { locale: 'en', theme: 'light', width: 1280, words: ['Pausing…', 'Paused', 'Cancelled'] },
  { locale: 'zh', theme: 'dark', width: 400, words: ['正在暂停…', '已暂停', '已取消'] },
]

/** Checks our elements with axe, and that they and the input bar's buttons are inside the window. */
async function assertSound({ page }, area = '.tc-root') {
  await page.locator(area).first().waitFor({ state: 'attached' })
  const faults = await page.evaluate(async (selector) => {
    // A popup stands outside DSH's landmarks, as DSH's own do.
    const { violations } = await window.axe.run(selector, { rules: { region: { enabled: false } } })
    const boxes = document.querySelectorAll('.tc-root, .tc-root :not(.tc-one-line *), [data-composer-seat] button')
    const outside = [...boxes].filter((element) => {
      const { left, right } = element.getBoundingClientRect()
      return left < 0 || right > window.innerWidth
    })
    return [
      ...violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
      ...outside.map((element) => `outside the window: ${element.outerHTML.slice(0, 200)}`),
    ]
  }, area)
  assert.deepEqual(faults, [])
}

eachHost('what is on show', (host) => {
  const open = usePages(host)

  for (const { words: [pausing, paused, cancelled], ...look } of LOOKS) {
    it(`passes axe and fits the window in every state: ${Object.values(look).join(', ')}`, async () => {
      const { session } = await runningCall(host, { later: [work()] })
      const ui = await open(session, look)
      const { page } = ui
      const shows = (word) => page.locator('.tc-bar').getByText(word, { exact: true }).waitFor()
      const click = (control) => page.locator(`[data-composer-seat] [data-control="${control}"]`).click()
      await page.evaluate(axe.source)

      await click('pause')
      await shows(pausing)
      await assertSound(ui)
      await click('modes')
      await assertSound(ui, '.tc-popup')
      await ui.press('End', 'Enter')
      await shows(paused)
      await assertSound(ui)
      await click('resume')
      await assertSound(ui, '.tc-popup')
      await ui.press('Escape')
      await page.locator('.tc-opener button').click()
      await assertSound(ui, '.tc-dialog')
      await ui.press('Escape')
      await click('cancel')
      await shows(cancelled)
      await assertSound(ui)
      await ui.openSettings()
      await assertSound(ui, '.tc-settings')
    })
  }

  it('keeps HTML as text, and a 100 KB command within the bar', async () => {
    const html = '<img src=x onerror="window.wasRun = true"><b>bold</b>'
    const calls = [bash(`echo '${html}'`, { description: html }), bash(`echo ${'x'.repeat(100_000)}`)]
    const { session } = await pausedBefore(host, calls)
    const ui = await open(session, { width: 400 })
    await ui.page.evaluate(axe.source)
    await ui.says(`echo '${html}'`)
    await button(ui.bar, 'Show all').click()
    await ui.says(/98,005 more characters/)
    await ui.resume.click()

    await assertSound(ui, '.tc-bar, .tc-popup')
    assert.ok((await ui.bar.boundingBox()).height < ui.page.viewportSize().height / 2)
    assert.equal(await ui.page.locator('.tc-root :is(img, b)').count(), 0)
    assert.equal(await ui.page.evaluate(() => window.wasRun), undefined)
  })
})
