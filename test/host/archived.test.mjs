// An archived session is out of sight, so it never resumes by itself.
import assert from 'node:assert/strict'
import { it } from 'node:test'
import {
  eachHost,
  finished,
  giveItAChance,
  outlastTimers,
  pausedBetweenSteps,
  saved,
  work,
} from '../support/index.mjs'

eachHost('an archived session', (host) => {
  /** A host that cannot archive an open turn ends it instead. */
  const phaseOnceArchived = host.can.archiveOpenTurn ? 'paused' : 'idle'

  it('is not resumed by its timer', async () => {
    const { session, script } = await pausedBetweenSteps(host)
    await session.command('/pause for 4s')
    await session.archive()
    await outlastTimers(host, '4s')
    assert.deepEqual([script.requests.length, (await session.state()).phase], [1, phaseOnceArchived])
  })

  it('is left out by /resume all, which names it', async () => {
    const [{ session, script }, other] = [await pausedBetweenSteps(host), await pausedBetweenSteps(host)]
    await session.archive()
    const { text } = await other.session.command('/resume all')
    await finished(other, 1)
    await giveItAChance(host)
    assert.deepEqual([script.requests.length, (await session.state()).phase], [1, phaseOnceArchived])
    if (host.can.archiveOpenTurn) assert.match(text, new RegExp(`${session.id}.*archived`))
  })

  it('stays paused after a restart, whether a timer, afterRestart "continue" or /resume all would resume it', async () => {
    await host.route({ action: { op: 'settings', changes: { 'recovery.afterRestart': 'continue' } } })
    async function reasoning() {
      const task = await host.run([{ calls: [work()] }, (_, attempt) => (attempt === 1 ? { stall: 'start' } : {})])
      await task.script.requested(1)
      await saved(host, task.session.id)
      return task
    }
    const [crashed, crashedInSight] = [await reasoning(), await reasoning()]
    const [timed, timedInSight] = [await pausedBetweenSteps(host), await pausedBetweenSteps(host)]
    for (const { session } of [timed, timedInSight]) await session.command('/pause for 5s')

    // With the plugin off, nothing resumes before it is archived.
    await host.restart({ signal: 'SIGKILL', rows: [{ id: 'task-control', disabled: true }] })
    for (const { session } of [crashed, timed]) await session.archive()
    await host.setPluginLoaded(true)
    await crashedInSight.script.requested(1, 2)
    await finished(timedInSight, 1)
    await giveItAChance(host)
    const standingOf = async ({ session, script }) => [script.requests.length, (await session.state()).phase]
    const standing = () => Promise.all([crashed, timed].map(standingOf))
    const expected = [[2, 'paused'], [1, 'paused']]
    assert.deepEqual(await standing(), expected)

    const { text } = await timedInSight.session.command('/resume all')
    await giveItAChance(host)
    assert.deepEqual(await standing(), expected)
    for (const { session } of [crashed, timed]) assert.match(text, new RegExp(`${session.id}.*archived`))
  })
})
