import { after, before, describe } from 'node:test'
import { hostVersions } from '../../scripts/lib/hosts.ts'
import { Host } from './host.mjs'

/**
 * One suite per DSH version, whose tests share a host: `eachHost(title, options?, (host) => { it(…) })`.
 * The options are those of `startHost`. Outside tests and hooks, only `host.version` and `host.can` are ready.
 */
export function eachHost(title, ...rest) {
  const defineTests = rest.pop()
  const [options] = rest
  for (const version of hostVersions) {
    describe(`${title} (DSH ${version})`, () => {
      const host = new Host(version, options)
      before(() => host.start())
      defineTests(host)
      after(() => host.close())
    })
  }
}
