import assert from 'node:assert/strict'
import axe from 'axe-core'
import { isFirefox } from '../support/index.mjs'

/** Checks our elements with axe, and that they and the input bar's buttons are inside the window. */
export async function assertSound({ page }, area = '.tc-root') {
  await page.locator(area).first().waitFor({ state: 'attached' })
  if (!await page.evaluate(() => 'axe' in window)) await page.evaluate(axe.source)
  // Before a click there, Playwright also centres its target in boxes that no user can scroll.
  if (isFirefox) await page.evaluate(() => document.querySelectorAll(':has([data-composer-seat])').forEach((box) => (box.scrollLeft = 0)))
  const faults = await page.evaluate(async (selector) => {
    // Text that is still fading in has too little contrast.
    const ending = document.getAnimations().filter(({ effect }) => effect.getComputedTiming().endTime < 5000)
    await Promise.allSettled(ending.filter(({ playState }) => playState === 'running').map(({ finished }) => finished))
    // A popup stands outside DSH's landmarks, as DSH's own do.
    const { violations } = await window.axe.run(selector, { rules: { region: { enabled: false } } })
    const boxes = document.querySelectorAll('.tc-root, .tc-root :not(.tc-one-line *, .tc-board-columns *), [data-composer-seat] button')
    const outside = [...boxes].filter((element) => {
      const { left, right } = element.getBoundingClientRect()
      // On a phone, later releases keep their sidebar beside the window until it is opened.
      return (left < 0 || right > window.innerWidth) && !element.closest('[inert]')
    })
    return [
      ...violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
      ...outside.map((element) => `outside the window, at ${element.getBoundingClientRect().left}: ${element.outerHTML.slice(0, 200)}`),
    ]
  }, area)
  assert.deepEqual(faults, [])
}
