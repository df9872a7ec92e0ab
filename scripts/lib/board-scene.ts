// The board in the README: a plan of a few cards, of which one runs and one waits to be accepted.
import type { Browser, Page } from 'playwright-core'
import { boardTab, editBoard, fillBoard, haveATurn } from '../../test/browser/board-ui.mjs'
import { bash, changeSettings, openSession } from '../../test/support/index.mjs'
import { type Host, type Locale, sessionInRepository } from './scene.ts'

const WORDS = {
  en: {
    session: 'Plan version 2.4',
    todo: ['Retry failed payments', 'Renew the TLS certificate', 'Write the upgrade guide', 'Add a dark theme'],
    note: 'Three attempts, with a growing wait between them.',
    labels: ['billing', 'ops', 'docs'],
    started: ['Fix the login test', 'Speed up the search'],
    done: ['Update the dependencies', 'Drop Node 18'],
  },
  zh: {
    session: '规划 2.4 版',
    todo: ['重试失败的支付', '续期 TLS 证书', '编写升级指南', '添加深色主题'],
    note: '最多三次，每次等待更久。',
    labels: ['支付', '运维', '文档'],
    started: ['修复登录测试', '加快搜索'],
    done: ['升级依赖', '不再支持 Node 18'],
  },
}

const inDays = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10)

export async function showBoard(browser: Browser, host: Host, locale: Locale): Promise<Page> {
  const { session: title, todo, note, labels, started, done } = WORDS[locale]
  await changeSettings(host, { 'board.enabled': true })
  const session = await sessionInRepository(host, 'shop', title)
  await haveATurn(host, session)
  await editBoard(host, session, { op: 'create', template: 'basic' }, { lang: locale })
  const plan = [
    { title: todo[0], note, label: labels[0], priority: 'high', color: 'blue' },
    { title: todo[1], label: labels[1], dueDate: inDays(-2) },
    { title: todo[2], label: labels[2], priority: 'medium', dueDate: inDays(9), color: 'green' },
    { title: todo[3], priority: 'low' },
  ]
  const ids = await fillBoard(host, session, [plan, started, done])

  for (const [at, command] of ['touch login.js login.test.js', 'sleep 600'].entries()) {
    const script = host.model.script([{ calls: [bash(command)] }])
    const cardId = ids[started[at] ?? '']
    // The note leads the scripted model, and is not for the picture.
    await editBoard(host, session, { op: 'updateCard', cardId, fields: { note: script.prompt } })
    await editBoard(host, session, { op: 'startCard', cardId }, { lang: locale })
    await editBoard(host, session, { op: 'updateCard', cardId, fields: { note: '' } })
  }

  const page = await openSession(browser, host, session.id, { locale, width: 1200, height: 760 })
  await boardTab(page).click()
  await page.locator('.tc-card-verdict').waitFor()
  await page.locator('.tc-card .tc-controls').waitFor()
  return page
}
