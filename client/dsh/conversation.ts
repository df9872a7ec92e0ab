// What we know of the markup of DSH's conversation. Where an attribute is missing, these do nothing.
import { useLayoutEffect, useState } from 'react'

/** The props of a tab's root that has the conversation's height and scrolls by itself, clear of the composer. */
export const FILLS_CONVERSATION = {
  'data-conversation-composer-overlay': '',
  'style': { flex: '1 1 0px' },
  'ref': clearOfComposer,
}

/** From DSH 0.4 that attribute does nothing, and a tab ends above the composer by itself. */
function clearOfComposer(root: HTMLElement | null): void {
  const composer = conversationOf(root)?.querySelector('[data-composer-seat]')
  const isOverlaid = !composer || getComputedStyle(composer).position === 'absolute'
  if (root && isOverlaid) root.style.marginBottom = 'var(--dsh-composer-height, 152px)'
}

/** The transcript and composer around an element. DSH 0.2 can show a second conversation beside the first. */
export function conversationOf(element: Element | null): HTMLElement | null {
  return element?.closest<HTMLElement>('[data-conversation-scroll]') ?? null
}

/** The area that holds the composer, or the panel in its place. */
export function composerAreaOf(element: Element | null): HTMLElement | null {
  return element?.closest<HTMLElement>('[data-composer-seat]') ?? null
}

/**
 * DSH hides the composer, with our slots in it, behind an approval, a question or a subagent's read-only notice.
 * While it does, this returns an element above that panel to render into. `anchor` is any element in the composer.
 */
export function useSeatAbovePanel(anchor: Element | null): HTMLElement | null {
  const [seat, setSeat] = useState<HTMLElement | null>(null)

  useLayoutEffect(() => {
    const composer = anchor?.closest<HTMLElement>('[data-chain-overlay-fallback="conversation.composer"]')
    if (!composer) return
    const element = document.createElement('div')
    element.className = 'tc-seat'
    composer.before(element)

    const follow = () => setSeat(composer.style.display === 'none' ? element : null)
    const observer = new MutationObserver(follow)
    observer.observe(composer, { attributeFilter: ['style'] })
    follow()
    return () => {
      observer.disconnect()
      element.remove()
    }
  }, [anchor])

  return seat
}

/** A held turn is still open, so DSH would go on saying that the model is at work. dsh.css hides that line. */
export function useHiddenBusyLine(anchor: Element | null, isHidden: boolean): void {
  useLayoutEffect(() => {
    if (!isHidden) return
    const conversation = conversationOf(anchor)
    conversation?.setAttribute('data-tc-paused', '')
    return () => conversation?.removeAttribute('data-tc-paused')
  }, [anchor, isHidden])
}
