// npm run screenshots: takes the pictures in docs/images from a real DSH, with the plugin and a scripted model.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Browser, Page } from 'playwright-core'
import { bash, launchBrowser, openSession, startHost, startModel } from '../test/support/index.mjs'
import { showBoard } from './lib/board-scene.ts'
import { showFollowUps } from './lib/follow-ups-scene.ts'
import { root } from './lib/paths.ts'
import { main } from './lib/run.ts'
import type { Host, Locale } from './lib/scene.ts'
import { setUp } from './lib/setup.ts'
import { stage } from './lib/stage.ts'

const STORIES = {
  en: {
    titles: ['Update the dependencies', 'Fix the flaky login test', 'Release version 2.4'],
    prompt: 'Run the tests, then push the release tag.',
    answer: 'I will run the tests first, and push the tag after them.',
    purposes: ['Run the tests', 'Push the release tag'],
  },
  zh: {
    titles: ['升级依赖', '修复不稳定的登录测试', '发布 2.4 版'],
    prompt: '先跑测试，再推送发布标签。',
    answer: '我先运行测试，然后推送标签。',
    purposes: ['运行测试', '推送发布标签'],
  },
}

/** The tests never end, so the push is never reached. */
async function startTask(host: Host, title: string, prompt: string) {
  const session = await host.session()
  writeFileSync(join(session.cwd, 'package.json'), JSON.stringify({ scripts: { test: 'sleep 600' } }))
  await host.rpc('session/rename', { args: { request: { sessionId: session.id, title } } })
  await session.prompt(prompt)
  return session
}

async function shoot(page: Page, name: string, area?: string): Promise<void> {
  const path = join(root, 'docs/images', `${name}.png`)
  await page.mouse.move(0, 0)
  await (area ? page.locator(area) : page).screenshot({ path, animations: 'disabled' })
  console.log(path)
}

async function tellStory(browser: Browser, host: Host, locale: Locale): Promise<void> {
  const { titles, prompt } = STORIES[locale]
  const sessions = []
  for (const title of titles) sessions.push(await startTask(host, title, prompt))
  const page = await openSession(browser, host, sessions.at(-1)?.id, { locale, width: 1100, height: 660 })

  await page.locator('[data-control="pause"]').click()
  await page.locator('.tc-waiting', { hasText: /npm test.*[3-9] / }).waitFor()
  await shoot(page, `pausing-${locale}`, '[data-composer-seat]')

  await page.locator('.tc-bar-actions button').first().click()
  await page.locator('.tc-bar [data-icon="check"]').waitFor()
  await page.locator('.tc-switch input').last().check()
  await shoot(page, `paused-${locale}`)

  await sessions[0]?.command('/pause force')
  await page.locator('.tc-opener button').click()
  await page.locator('.tc-row[data-status="paused"]').nth(1).waitFor()
  await shoot(page, `overview-${locale}`)
}

await main(async () => {
  await setUp()
  await stage()
  for (const locale of ['en', 'zh'] as const) {
    const { answer, purposes } = STORIES[locale]
    const calls = ['npm test', 'git push origin v2.4.0']
      .map((command, at) => ({ id: `call_${at}`, ...bash(command, { description: purposes[at] }) }))
    const model = await startModel({ unscripted: () => ({ text: answer, calls }) })
    const host = await startHost('0.2', { model, workTools: false })
    let browser
    try {
      browser = await launchBrowser()
      await tellStory(browser, host, locale)
      await shoot(await showBoard(browser, host, locale), `board-${locale}`)
      await shoot(await showFollowUps(browser, host, locale), `follow-ups-${locale}`, '[data-composer-seat]')
    } finally {
      await browser?.close()
      await host.close()
      model.close()
    }
  }
})
