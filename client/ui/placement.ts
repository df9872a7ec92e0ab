const GAP = 6
const MARGIN = 8

/** Puts a fixed popup below its anchor, or above where it does not fit, and always inside the window. */
export function placeBeside(popup: HTMLElement, anchor: HTMLElement): void {
  const { top, bottom, right } = anchor.getBoundingClientRect()
  const { offsetWidth: width, offsetHeight: height } = popup
  const fitsBelow = bottom + GAP + height + MARGIN <= window.innerHeight
  popup.style.top = `${Math.max(MARGIN, fitsBelow ? bottom + GAP : top - GAP - height)}px`
  popup.style.left = `${Math.max(MARGIN, Math.min(right, window.innerWidth - MARGIN) - width)}px`
}
