import assert from 'node:assert/strict'
import { it } from 'node:test'
import { bash, eachHost, work } from '../support/index.mjs'
import { BUSY_FOR_LONG, failsAtFirst, gatedCommand, NO_RETRIES } from './scenes.mjs'
import { assertSound } from './soundness.mjs'
import { button, pausedBefore, runningCall, usePages } from './ui.mjs'

const LOOKS = [
  { locale: 'en', theme: 'light', width: 1280, words: ['Pausing…', 'Paused', 'Cancelled'] },
  { locale: 'zh', theme: 'dark', width: 400, words: ['正在暂停…', '已暂停', '已取消'] },
]

/** On a phone, later releases hide the whole sidebar. */
async function openOverview(page) {
  const opener = page.locator('.tc-opener button')
  if (!(await opener.isVisible())) await page.getByRole('button', { name: '打开侧边栏' }).click()
  await opener.click()
}

eachHost('what is on show', { rows: [NO_RETRIES] }, (host) => {
  const open = usePages(host)

  for (const { words: [pausing, paused, cancelled], ...look } of LOOKS) {
    it(`passes axe and fits the window in every state: ${Object.values(look).join(', ')}`, async () => {
      const { session } = await runningCall(host, { later: [work()] })
      const ui = await open(session, look)
      const { page } = ui
      const shows = (word) => page.locator('.tc-bar').getByText(word, { exact: true }).waitFor()
      const click = (control) => page.locator(`[data-composer-seat] [data-control="${control}"]`).click()

      await click('pause')
      await shows(pausing)
      await assertSound(ui)
      await click('modes')
      await assertSound(ui, '.tc-popup')
      await ui.press('ArrowDown', 'ArrowDown', 'ArrowDown', 'Enter')
      await shows(paused)
      await assertSound(ui)
      await click('resume')
      await assertSound(ui, '.tc-popup')
      await ui.press('Escape')
      await openOverview(page)
      await assertSound(ui, '.tc-dialog')
      await ui.press('Escape')
      await click('cancel')
      await shows(cancelled)
      await assertSound(ui)
      await ui.openSettings()
      await assertSound(ui, '.tc-settings')
    })
  }

  it('passes axe and fits a phone with limits, a retry, a freeze and jobs, in Chinese', async () => {
    const session = await host.session()
    const [job, command] = [gatedCommand(session, { run_in_background: true }), gatedCommand(session)]
    const script = host.model.script([failsAtFirst(BUSY_FOR_LONG, { calls: [job.call, command.call] })])
    await session.command('/pause after 20 steps after 200k tokens after 45m')
    for (const text of ['git push', 'rm -rf', 'x'.repeat(200), 'npm publish']) {
      await session.command(`/pause before bash ${text}`)
    }
    await session.prompt(script.prompt)
    const ui = await open(session, LOOKS[1])
    const { page } = ui
    await page.getByText(/^剩余预算：\d+ 步、200,000 个 token、4\d 分/).waitFor()
    for (const form of ['设置预算', '设置断点']) {
      await button(page, '暂停方式').click()
      await ui.menuItem(form).click()
      await assertSound(ui)
      await ui.press('Escape')
    }

    await page.getByText(/后进行第 1\/6 次重试$/).waitFor()
    await button(page, '立即重试').click()
    await command.started()
    await session.command('/pause freeze for 30m')
    await page.getByText(/^已在后台冻结/).waitFor()
    await assertSound(ui)
    await openOverview(page)
    await button(page, '输出').click()
    await page.locator('.tc-job :is(pre, .tc-warnings)').waitFor()
    await button(page, '终止').click()
    await assertSound(ui, '.tc-dialog')
    await session.command('/cancel')
  })

  it('keeps HTML as text, and a 100 KB command within the bar', async () => {
    const html = '<img src=x onerror="window.wasRun = true"><b>bold</b>'
    const calls = [bash(`echo '${html}'`, { description: html }), bash(`echo ${'x'.repeat(100_000)}`)]
    const { session } = await pausedBefore(host, calls)
    const ui = await open(session, { width: 400 })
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
