import type { Lang } from '../../generated/types.ts'
import type { LinkState } from '../link/state.ts'
import type { Observable } from '../observable.ts'
import { TEXTS } from '../text/index.ts'

/**
 * DSH 0.2 fills a row's leading slot only while the session is idle, and a held turn counts as busy. For those rows
 * a style rule draws the mark in place of the spinner. DSH 0.1's rows do not name their session, and get no mark.
 */
export function markBusyRows(state: Observable<LinkState>, language: Observable<Lang>): () => void {
  const style = document.createElement('style')
  document.head.append(style)

  function draw(): void {
    const paused = [...state.get().tasks.values()].filter(({ phase }) => phase === 'paused')
    const rules = rulesFor(paused.map(({ sessionId }) => sessionId), TEXTS[language.get()].phase.paused)
    if (rules !== style.textContent) style.textContent = rules
  }

  const subscriptions = [state.subscribe(draw), language.subscribe(draw)]
  return () => {
    for (const unsubscribe of subscriptions) unsubscribe()
    style.remove()
  }
}

function rulesFor(sessionIds: string[], label: string): string {
  if (sessionIds.length === 0) return ''
  const rows = sessionIds.map((id) => `[data-row-key=${CSS.escape(`session:${id}`)}]`)
  const cell = `:is(${rows.join()}) > span:first-child`
  return `
    ${cell} > * { display: none }
    ${cell}::before {
      content: '' / '${label}';
      box-sizing: border-box;
      width: 8px;
      height: 10px;
      border-inline: 3px solid var(--dsw-alias-state-warn-label);
    }`
}
