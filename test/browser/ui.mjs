// The plugin's UI as a user finds it: by role and English name.
import assert from 'node:assert/strict'
import { after, afterEach, before } from 'node:test'
import { launchBrowser, openSession, work } from '../support/index.mjs'

/** DSH 0.1 throws this for a frame or two when an answer starts over, and then draws the new answer. */
const RESTARTED_ANSWER = /"assistant-step" withdrew materialized target/
/** Firefox reports it as an error of the page when DSH's own socket cannot connect. */
const SOCKET_REFUSED = /^Firefox can’t establish a connection/

/** For a suite: returns `open(session, options)`. Pages close after each test, which fails if one of them threw. */
export function usePages(host) {
  let browser
  const pages = []
  before(async () => {
    browser = await launchBrowser()
  })
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()))
    const thrown = pages.splice(0).flatMap(({ errors }) => errors)
    assert.deepEqual(thrown.filter(({ message }) => !RESTARTED_ANSWER.test(message) && !SOCKET_REFUSED.test(message)), [])
  })
  after(() => browser?.close())

  return async (session, options) => {
    const page = await openSession(browser, options?.host ?? host, session.id, options)
    pages.push(page)
    return new Ui(page)
  }
}

class Ui {
  constructor(page) {
    this.page = page
    const controls = page.getByRole('group', { name: 'Task controls' })
    this.pause = button(controls, 'Pause task')
    this.modes = button(controls, 'Pause modes')
    this.resume = button(controls, 'Resume task')
    this.cancel = button(controls, 'Cancel task')
    this.bar = page.getByRole('region', { name: 'Task status' })
    this.limits = page.getByRole('region', { name: 'Budgets and breakpoints' })
    this.followUps = page.getByRole('region', { name: 'Follow-ups' })
    this.origin = page.getByRole('region', { name: 'Parent session' })
    this.overview = page.getByRole('dialog', { name: 'Tasks' })
    this.overviewButton = page.getByRole('button', { name: /^Tasks/ })
  }

  /** Waits until the bar says so. */
  says(text) {
    return this.bar.getByText(text, { exact: true }).waitFor()
  }

  isQuiet() {
    return this.bar.waitFor({ state: 'hidden' })
  }

  /** Waits until just these of the three buttons are enabled. */
  async offers(...names) {
    for (const name of ['pause', 'resume', 'cancel']) {
      await this[name].and(this.page.locator(`[aria-disabled="${!names.includes(name)}"]`)).waitFor()
    }
  }

  hasFocus(locator) {
    return locator.and(this.page.locator(':focus')).waitFor()
  }

  menuItem(label) {
    return this.page.getByRole('menu').locator('button').filter({ has: this.page.getByText(new RegExp(`^${label}(?![a-z])`)) })
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key)
  }

  /** Opens a form of the Pause menu, and sends it with `value` in its last field. */
  async fillIn(form, value) {
    await this.modes.press('Enter')
    await this.menuItem(form).press('Enter')
    await this.page.keyboard.type(value)
    await this.press('Enter')
  }

  /** In either language. DSH 0.2 keeps Settings in a menu. */
  async openSettings() {
    const { page } = this
    const section = page.getByRole('button', { name: /^(Task Control|任务控制)$/ })
    const menuItem = page.getByRole('menuitem', { name: /Settings|设置/ })
    await page.locator('[data-slot="sidebar.settings"] button').first().click()
    await section.or(menuItem).waitFor()
    if (await menuItem.isVisible()) await menuItem.click()
    await section.click()
  }
}

export const button = (area, name) => area.getByRole('button', { name, exact: true })

/** Starts a task whose first call runs until it is released. `later` are more calls of the same step. */
export async function runningCall(host, { later = [], ...args } = {}) {
  const call = work({ hold: true, ...args })
  const task = await host.run([{ calls: [call, ...later] }])
  await host.work.started(call.key)
  return { ...task, call }
}

/** Starts a task, and pauses it with `calls` held. */
export async function pausedBefore(host, calls) {
  const task = await host.run([{ calls, stall: 'start' }])
  await task.script.requested(0)
  await task.session.command('/pause safe wait')
  task.script.release(0)
  await task.session.until(({ phase }) => phase === 'paused')
  return task
}

/** The tool results in a request to the model. */
export const resultsIn = ({ messages }) => messages.filter(({ role }) => role === 'tool').map(({ text }) => text)

/** Headless Chromium shows every tab. */
export function setVisibility({ page }, state) {
  return page.evaluate((value) => {
    Object.defineProperty(document, 'visibilityState', { value, configurable: true })
    document.dispatchEvent(new Event('visibilitychange'))
  }, state)
}
