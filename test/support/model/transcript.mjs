// Takes out of the model's messages what differs between two runs of the same script.
import { UNIQUE_PREFIX } from '../unique.mjs'

const VARYING = [
  [UNIQUE_PREFIX, ''],
  [/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g, '<id>'],
  [/\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-][\d:]+)/g, '<time>'],
  [/(Elapsed since the preceding [^:]+: )[^.]+/g, '$1<duration>'],
]

export function normalise(messages, ignored) {
  const replacements = [...ignored.map((text) => [text, '']), ...VARYING]
  const clean = (text) => replacements.reduce((result, [pattern, to]) => result.replaceAll(pattern, to), text)
  return JSON.parse(JSON.stringify(messages), (_, value) => (typeof value === 'string' ? clean(value) : value))
}
