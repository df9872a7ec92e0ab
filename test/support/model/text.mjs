/** The text of a message's content, which both wires give as a string or as blocks. */
export function textOf(content) {
  if (typeof content === 'string') return content
  return (content ?? []).filter(({ type }) => type === 'text').map(({ text }) => text).join('')
}

/** Words with their spaces: a model streams about one a chunk. */
export const piecesOf = (text = '') => text.match(/\S+\s*|\s+/g) ?? []
