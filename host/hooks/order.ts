// How the hooks listen. They follow every agent, so Cordis need not check their scope at each event.
export const EVERYWHERE = { global: true }

/** A gate comes before every other listener. */
export const FIRST = { ...EVERYWHERE, prepend: true }
