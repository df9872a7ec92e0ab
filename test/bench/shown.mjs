// From a landed pause until the browser shows it. browser.mjs has the method.
import { measureBrowser } from './browser.mjs'
import { atMost } from './figures.mjs'

export async function* shown({ version }) {
  for (const { tabs, afterCall, atQuestion } of await measureBrowser(version)) {
    yield { label: `Pause landed until shown, ${tabs} ${tabs === 1 ? 'tab' : 'tabs'}`, ...atMost(afterCall, 70) }
    yield { label: '… with nothing for DSH to draw', ...atMost(atQuestion, 70) }
  }
}
