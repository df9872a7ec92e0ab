// DSH's web UI in a real Chromium, or with TEST_BROWSER=firefox in Firefox.
import { join } from 'node:path'
import { chromium } from 'playwright-core'
import { unpackedFromNpm } from '../../scripts/lib/downloads.ts'
import { findChromium, findFirefox } from '../../scripts/lib/setup.ts'
import { DEADLINE_MS } from './waiting.mjs'

const LOCALES = { en: 'en-US', zh: 'zh-CN' }

export const isFirefox = process.env.TEST_BROWSER === 'firefox'

/** Later releases send a command that Firefox 153 and 157 do not know. */
const PLAYWRIGHT_FOR_FIREFOX = 'playwright-core@1.64.1'

async function launchFirefox() {
  const { firefox } = await import(join(await unpackedFromNpm(PLAYWRIGHT_FOR_FIREFOX), 'index.mjs'))
  // This channel drives a stock Firefox, which is to look up no name.
  const firefoxUserPrefs = { 'network.dns.disabled': true }
  return firefox.launch({ channel: 'moz-firefox', executablePath: findFirefox(), firefoxUserPrefs })
}

export function launchBrowser() {
  if (isFirefox) return launchFirefox()
  const executablePath = findChromium()
  if (!executablePath) throw new Error('No Chromium found. Run `npm test`, or set CHROMIUM to its path.')
  return chromium.launch({
    executablePath,
    // Nothing but loopback is reachable, so no test depends on the network.
    args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  })
}

function fitToFirefox(page) {
  // Playwright's own `fill` sets the value there in a way that React does not see.
  Object.getPrototypeOf(page.locator('body')).fill = function (text) {
    return this.evaluate((field, value) => {
      field.focus()
      if (field.isContentEditable) return void document.execCommand('insertText', false, value)
      Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), 'value').set.call(field, value)
      field.dispatchEvent(new Event('input', { bubbles: true }))
    }, text)
  }
  return page.addInitScript(repeatBodiesInAHeader)
}

/** Playwright cannot read a request's body in Firefox. */
function repeatBodiesInAHeader() {
  const send = window.fetch
  window.fetch = (url, init) => {
    const body = String(url).endsWith('task-control') && init.body.length < 2000 && encodeURIComponent(init.body)
    return send(url, body ? { ...init, headers: { ...init.headers, 'x-test-body': body } } : init)
  }
}

/** The text of a request to our route. */
export const bodyOf = (request) => request.postData() ?? decodeURIComponent(request.headers()['x-test-body'] ?? '{}')

/** DSH locks the input bar of a session that has neither a turn nor a workspace. A cold session stays cold. */
function allowTyping(host, sessionId) {
  return host.evaluate(async (ctx, id) => {
    const session = ctx.agents.get(id)?.session
    const events = session?.snapshotEvents?.() ?? session?.events
    if (!events || events.some(({ type }) => type === 'turn/start')) return
    const workspace = await ctx.workspaceRegistry.create(session.header.cwd)
    await workspace.attachSession(id)
  }, sessionId)
}

/**
 * Resolves with a Playwright page that shows the session. `page.errors` collects its uncaught errors, and
 * `page.consoleErrors` what it logged as errors. Pass another page's `context()` for a second tab of that window.
 */
export async function openSession(browser, host, sessionId, options = {}) {
  const { locale = 'en', theme = 'light', width = 1280, height = 800 } = options
  const context = options.context ?? (await browser.newContext({ locale: LOCALES[locale] }))
  const page = Object.assign(await context.newPage(), { errors: [], consoleErrors: [] })
  page.setDefaultTimeout(DEADLINE_MS)
  page.on('pageerror', (error) => page.errors.push(error))
  page.on('console', (message) => message.type() === 'error' && page.consoleErrors.push(message.text()))
  await page.setViewportSize({ width, height })
  await page.emulateMedia({ colorScheme: theme })

  await host.dismissWelcome()
  await allowTyping(host, sessionId)
  await page.addInitScript((id) => {
    // Only at first, so that a reload keeps the session that the test has moved to.
    if (location.protocol !== 'http:' || sessionStorage.getItem('opened')) return
    sessionStorage.setItem('opened', 'yes')
    localStorage.setItem('dsh.sessions.current', JSON.stringify({ sessionId: id }))
  }, sessionId)
  if (isFirefox) await fitToFirefox(page)
  await page.goto(options.url ?? host.loginUrl)
  await page.locator('[data-slot="conversation.input.right"]').waitFor({ state: 'attached' })
  return page
}
