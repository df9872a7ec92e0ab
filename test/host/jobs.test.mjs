// `/jobs`.
import assert from 'node:assert/strict'
import { it } from 'node:test'
import {
  bash,
  created,
  eachHost,
  finished,
  giveItAChance,
  isIdle,
  jobHasPrinted,
  pipeIn,
  processesIn,
  statesIn,
  toolResults,
} from '../support/index.mjs'

eachHost('/jobs', (host) => {
  /** An idle task with a job for each name. Each prints its name, and waits on a pipe of that name. */
  async function withJobs(...names) {
    const session = await host.session()
    const opens = names.map((name) => pipeIn(session.cwd, name))
    const calls = names.map((name) =>
      bash(`echo ${name}-output; touch ${name}-ready; cat ${name}`, { run_in_background: true }),
    )
    const script = host.model.script([{ calls }])
    await session.prompt(script.prompt)
    await finished({ session, script }, 1)
    await Promise.all(names.map((name) => created(session.cwd, `${name}-ready`)))
    return { session, script, opens, ids: (await session.state()).jobs.map(({ id }) => id) }
  }

  it('lists running jobs first, then the newest finished, and no foreground command', async () => {
    const { session, opens, ids } = await withJobs('one', 'two', 'three')
    for (const ended of [1, 2]) {
      await opens[ended - 1]()
      await session.until((state) => state.finishedJobs.length === ended && isIdle(state))
    }
    await session.prompt(host.model.script([{ calls: [bash('touch foreground; sleep 300')] }]).prompt)
    await created(session.cwd, 'foreground')
    const lines = (await session.command('/jobs')).text.split('\n').map((line) => line.split(' · '))
    assert.deepEqual(
      lines.map(([id, status]) => [id, status]),
      [
        [ids[2], 'running'],
        [ids[1], 'completed'],
        [ids[0], 'completed'],
      ],
    )
    assert.match(lines[0][2], /^\d+ (s|min)/)
    await session.command('/cancel')
    await session.command('/jobs kill all')
  })

  it('looking at output takes nothing from the model, or says that this host cannot', async () => {
    const { session, ids } = await withJobs('one')
    await jobHasPrinted(host, session.id, ids[0])
    assert.match(
      (await session.command(`/jobs output ${ids[0]}`)).text,
      host.can.showJobOutput ? /^one-output/ : /cannot show the output/,
    )
    const script = host.model.script([{ calls: [{ name: 'job_output', arguments: { job_id: ids[0] } }] }])
    await session.prompt(script.prompt)
    assert.match(toolResults(await finished({ session, script }, 1)).at(-1).text, /one-output/)
    await session.command('/jobs kill all')
  })

  it('freeze and thaw act on one job alone', async () => {
    const { session, ids } = await withJobs('one', 'two')
    assert.equal((await session.command(`/jobs freeze ${ids[0].toUpperCase()}`)).text, `Froze ${ids[0]}.`)
    assert.match(statesIn(session.cwd), /T.*[RS]|[RS].*T/)
    assert.match((await session.command('/task-control jobs')).text, /frozen[^]*running/)
    await session.command(`/jobs thaw ${ids[0]}`)
    assert.doesNotMatch(statesIn(session.cwd), /T/)
    await session.command('/jobs kill all')
  })

  it('a kill ends the job, frozen or not, wakes nothing, and the model learns of it once', async () => {
    const { session, script, ids } = await withJobs('one', 'two')
    await session.command(`/jobs freeze ${ids[1]}`)
    assert.equal(
      (await session.command('/jobs kill all')).text,
      ids.map((id) => `Killed ${id}. The model is told.`).join('\n'),
    )
    assert.deepEqual(processesIn(session.cwd), [])
    await session.until((state) => state.jobs.length === 0)
    assert.match((await session.command(`/jobs kill ${ids[0]}`)).text, /has already ended/)
    await giveItAChance(host)
    assert.equal(script.requests.length, 2)

    const next = host.model.script([])
    await session.prompt(next.prompt)
    const { messages } = await finished({ session, script: next }, 0)
    const notices = messages.filter(({ text }) => text?.includes('The user killed a background job'))
    assert.deepEqual(notices.map(({ text }) => ids.find((id) => text.includes(`${id} `))).toSorted(), ids.toSorted())
  })

  it("another task's job, or an unknown one, is refused", async () => {
    const [mine, theirs] = [await withJobs('one'), await withJobs('two')]
    const { kind, text } = await mine.session.command(`/jobs kill ${theirs.ids[0]}`)
    assert.deepEqual([kind, (await theirs.session.state()).jobs.length], ['error', 1])
    assert.match(text, new RegExp(`no job "${theirs.ids[0]}"[^]*${mine.ids[0]} · running`))
    for (const { session } of [mine, theirs]) await session.command('/jobs kill all')
  })
})
