// From a landed pause until the browser shows it. browser.mjs has the method.
import { measureBrowser } from './browser.mjs'
import { atMost } from './figures.mjs'

export async function* shown({ version }) {
  for (const { tabs, samples } of await measureBrowser(version)) {
    yield { label: `Pause landed until shown, ${tabs} ${tabs === 1 ? 'tab' : 'tabs'}`, ...atMost(samples, 70) }
  }
}
