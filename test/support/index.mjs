// The test harness: real DSH hosts with the plugin installed, a scripted model, and a real browser.
// Nothing outside this folder needs to know how the DSH versions differ.
//
//   eachHost('pausing', (host) => {
//     it('waits for the running call', async () => {
//       const call = work({ hold: true })
//       const { session, script } = await host.run([{ calls: [call] }])
//       await host.work.started(call.key)
//       await session.command('/pause')
//     })
//   })
export { hostVersions } from '../../scripts/lib/hosts.ts'
export { bodyOf, isFirefox, launchBrowser, openSession } from './browser.mjs'
export { askUser, bash, bashNeedingApproval, subagent, work, workParallel, workTimed } from './calls.mjs'
export { eachHost } from './each-host.mjs'
export { startHeadless, startHost } from './host.mjs'
export { startModel } from './model/server.mjs'
export { unique } from './unique.mjs'
export { now, poll } from './waiting.mjs'
export * from './planning.mjs'
export * from './scenes.mjs'
export * from './shims.mjs'
export * from './processes.mjs'
export * from './loops.mjs'
