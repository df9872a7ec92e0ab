// The follow-ups card in the manual: one task has ended, one is paused, and one is only suggested.
import type { Browser, Page } from 'playwright-core'
import { bash, finished, followUps, openSession, suggesting } from '../../test/support/index.mjs'
import { type Host, type Locale, sessionInRepository } from './scene.ts'

const WORDS = {
  en: {
    titles: ['Write the changelog', 'Speed up the search', 'Add a dark theme'],
    prompt: 'Add a dark theme to the shop, and follow the system setting.',
  },
  zh: { titles: ['编写更新日志', '加快搜索', '添加深色主题'], prompt: '为商店添加深色主题，并跟随系统设置。' },
}
const BRANCHES = ['changelog', 'faster-search', 'dark-theme']

export async function showFollowUps(browser: Browser, host: Host, locale: Locale): Promise<Page> {
  const { titles, prompt } = WORDS[locale]
  const session = await sessionInRepository(host, 'store', 'Store')
  const script = host.model.script()
  const scripts = [host.model.script([{ calls: [bash('touch CHANGELOG.md')] }]), host.model.script([{ stall: 'start' }])]
  const tasks = titles.map((title, at) => ({ title, prompt: scripts[at]?.prompt ?? prompt, branch: BRANCHES[at] }))
  host.model.suggestions(script, [suggesting(...tasks)])
  await session.prompt(script.prompt)
  await finished({ session, script }, 0)
  for (const line of ['/tasks', '/tasks start 1 1', '/tasks start 1 2']) await session.command(line)
  await scripts[1]?.requested(0)
  const { started } = (await followUps(host, session.id)).view
  await host.service('pause', started[1], { mode: 'safe', reason: 'stop' })

  const page = await openSession(browser, host, session.id, { locale, width: 1100, height: 760 })
  for (const status of ['completed', 'paused']) await page.locator(`.tc-run[data-status="${status}"]`).waitFor()
  return page
}
