// The call that suggests next tasks.
import assert from 'node:assert/strict'
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, it } from 'node:test'
import {
  changeSettings,
  eachHost,
  ended,
  finished,
  followUps,
  followUpsWhen,
  giveItAChance,
  isIdle,
  startedTask,
  startHeadless,
  subagent,
  suggesting,
  work,
} from '../support/index.mjs'

const ONE = { title: 'One', prompt: 'Do one.', branch: 'one' }
const TWO = { title: 'Two', prompt: 'Do two.', branch: 'two' }
const FIXTURE = join(import.meta.dirname, '../fixtures/planning-1')

const titles = ({ suggestions }) => suggestions?.tasks.map(({ title }) => title)

eachHost('suggestions', (host) => {
  const changed = new Set()

  function use(settings) {
    const changes = Object.entries(settings).map(([key, value]) => [`followUps.${key}`, value])
    for (const [key] of changes) changed.add(key)
    return changeSettings(host, Object.fromEntries(changes))
  }

  afterEach(() => changeSettings(host, Object.fromEntries([...changed].map((key) => [key, null]))))

  async function afterTurn(answers, steps = [{ calls: [work()] }, { text: 'The answer.' }]) {
    const [session, script] = [await host.session(), host.model.script(steps)]
    const asked = host.model.suggestions(script, answers)
    await session.prompt(script.prompt)
    await finished({ session, script }, steps.length - 1)
    return { session, script, asked }
  }

  it('by default a turn makes no call and no file, and /tasks asks on demand', async () => {
    const { session, script, asked } = await afterTurn([suggesting(ONE, TWO)])
    await giveItAChance(host)
    assert.deepEqual([asked.requests.length, existsSync(join(host.stateDir, 'planning'))], [0, false])

    const { kind, text } = await session.command('/tasks')
    assert.equal(kind, 'success')
    assert.match(text, /after turn 1:\n1\. One\n {3}Do one\.\n2\. Two\n[^]*\/tasks start 1 <number>/)
    const [{ messages, body }] = asked.requests
    assert.equal(messages.length, 1)
    assert.match(messages[0].text, /User: Do the task.*\nTool: work .*\nAgent: The answer\.\n/)
    assert.deepEqual([body.max_tokens, body.temperature, body.model], [1024, 0.3, script.requests[0].body.model])
    assert.equal(body.thinking?.type, 'disabled')
  })

  it('switched on, it follows each completed turn once, and delays nothing', async () => {
    await use({ suggest: true, maxTasks: 1 })
    const { session, asked } = await afterTurn([{ ...suggesting(ONE), stall: 'start' }, suggesting(TWO, ONE)])
    await asked.requested(0)
    assert.equal((await followUps(host, session.id)).view.isSuggesting, true)

    const next = host.model.script()
    await session.prompt(next.prompt)
    assert.doesNotMatch(
      JSON.stringify((await finished({ session, script: next }, 0)).messages),
      /Do one|<conversation>/,
    )
    await followUpsWhen(host, session.id, titles)
    asked.release(0)
    const view = await followUpsWhen(host, session.id, ({ isSuggesting }) => !isSuggesting)
    assert.deepEqual([view.suggestions.turn, titles(view), asked.requests.length], [2, ['Two'], 2])
    assert.match((await session.command('/tasks list')).text, /after turn 2:\n1\. Two/)
    assert.equal((await followUps(host, session.id, { op: 'dismiss' })).view.suggestions, null)
  })

  it('subagents, started tasks and cancelled turns get none', async () => {
    await use({ suggest: true })
    const scripts = [host.model.script(), host.model.script(), host.model.script([{ stall: 'start' }])]
    const [below, started, cancelled] = scripts
    const unwanted = [started, cancelled].map((script) => host.model.suggestions(script, []))
    const { session } = await afterTurn([], [{ calls: [subagent(below)] }, {}])
    await below.requested(0)
    await session.until(isIdle)
    const subagents = await host.evaluate(
      async (ctx, parent) =>
        (await ctx.sessionPersistence.list())
          .map((entry) => entry.header ?? entry)
          .filter(({ parentSession }) => parentSession === parent)
          .map(({ id }) => id),
      session.id,
    )

    const other = await host.session()
    await other.command(`/tasks new ${started.prompt}`)
    await ended(host, (await followUps(host, other.id)).view.started[0])
    await other.prompt(cancelled.prompt)
    await cancelled.requested(0)
    await other.command('/cancel')
    await giveItAChance(host)
    assert.deepEqual(
      unwanted.map(({ requests }) => requests.length),
      [0, 0],
    )
    assert.equal(subagents.length, 1)
    assert.doesNotMatch(readdirSync(join(host.stateDir, 'planning/follow-ups')).join(), new RegExp(subagents[0]))
  })

  it('a subagent gets them once skipSubagents is off', async () => {
    await use({ suggest: true, skipSubagents: false })
    const below = host.model.script([{ text: 'The part is done.' }])
    // The parent's conversation names that script too.
    const asked = host.model.suggestions(below, [suggesting(ONE), suggesting(ONE)])
    await afterTurn([], [{ calls: [subagent(below)] }, {}])
    await asked.requested(1)
    assert.ok(asked.requests.some(({ messages }) => messages[0].text.includes('Agent: The part is done.')))
  })

  it('a task that is cancelled while only its subagent works gets none', async () => {
    await use({ suggest: true })
    const below = host.model.script([{ stall: 'start' }])
    const script = host.model.script([{ calls: [subagent(below, { background: true })] }])
    const [session, asked] = [await host.session(), host.model.suggestions(script, [])]
    await session.prompt(script.prompt)
    await Promise.all([below.requested(0), script.requested(1)])
    await session.idle()
    await session.command('/cancel')
    await session.until(isIdle)
    await giveItAChance(host)
    assert.equal(asked.requests.length, 0)
  })

  it('fenced and cut-off answers give their whole tasks', async () => {
    const { text } = suggesting(ONE, TWO)
    const answers = [{ text: `Here:\n\`\`\`json\n${text}\n\`\`\`` }, { text: text.slice(0, -12), finish: 'length' }]
    const { session } = await afterTurn(answers)
    const generate = async () => (await followUps(host, session.id, { op: 'generate' })).view.suggestions.tasks
    assert.deepEqual(
      await generate(),
      [ONE, TWO].map((task, at) => ({ ...task, id: at + 1, run: null })),
    )
    assert.deepEqual(await generate(), [{ ...ONE, id: 3, run: null }])
  })

  it('a useless or failed answer falls back to a digest, and then says why', async () => {
    const useless = { text: '{"tasks": [{"title": 7}]}' }
    const { session, asked } = await afterTurn([{ status: 400 }, suggesting(ONE), useless, useless, { status: 401 }])
    assert.match((await session.command('/tasks')).text, /1\. One/)
    const { kind, text } = await session.command('/task-control tasks generate 1')
    assert.deepEqual([kind, text], ['error', "No suggestions: the model's answer held no task."])
    const { view } = await followUps(host, session.id)
    assert.deepEqual([view.problem, titles(view)], [text, ['One']])
    const dismissed = (await followUps(host, session.id, { op: 'dismiss' })).view
    assert.deepEqual([dismissed.problem, titles(dismissed)], [null, ['One']])

    await use({ fallback: false })
    assert.match((await session.command('/tasks')).text, /the model call failed.*401/)
    assert.equal(asked.requests.length, 5)
    assert.deepEqual([(await session.state()).phase, (await session.state()).failure], ['idle', null])
  })

  it('a call that times out is closed, and leaves the turn completed', async () => {
    await use({ suggest: true, timeoutMs: 1500 })
    const { session } = await afterTurn([{ stall: 'start' }, { stall: 'start' }])
    const hasAsked = () => existsSync(join(host.stateDir, `planning/follow-ups/s-${session.id}.json`))
    const view = await followUpsWhen(host, session.id, ({ isSuggesting }) => !isSuggesting && hasAsked())
    assert.deepEqual([view.suggestions, view.problem], [null, null])
    assert.equal((await session.events()).findLast(({ type }) => type === 'turn/end').data.reason.kind, 'completed')
    assert.match((await session.command('/tasks')).text, /did not answer within 1500 ms/)
  })

  it('a headless run pays for no suggestions, which it would not live to get', async (t) => {
    const rows = [{ id: 'task-control', config: { followUps: { suggest: true, timeoutMs: 600_000 } } }]
    const call = work({ hold: true })
    const run = await startHeadless(host.version, [{ calls: [call] }, { text: 'the answer' }], { rows })
    t.after(() => run.host.close())
    const asked = run.host.model.suggestions(run.script, [{ stall: 'start' }])
    run.host.work.release(call.key)
    const { code, stdout } = await run.host.exited
    assert.deepEqual([code, stdout.trim(), asked.requests.length], [0, 'the answer', 0])
  })

  it('the settings bound the call and choose its model', async () => {
    await use({ mode: 'digest', maxInputChars: 500, maxTokens: 200, temperature: '0.7', model: 'deepseek-v4-pro' })
    const { session, asked } = await afterTurn([suggesting()], [{ text: `${'long'.repeat(5000)} end` }])
    assert.equal((await session.command('/tasks')).text, 'The model sees nothing more to do.')
    const [{ messages, body }] = asked.requests
    assert.match(messages[0].text, /^<conversation>\nUser: Do the task[^]{200,480}long end\n<\/conversation>$/)
    assert.deepEqual([body.max_tokens, body.temperature, body.model], [200, 0.7, 'deepseek-v4-pro'])
  })

  it('a mistake asks no model, starts nothing, and names the cause', async () => {
    assert.match((await (await host.session()).command('/tasks')).text, /No turn has ended yet/)
    const { session, asked } = await afterTurn([suggesting(ONE)])
    await session.command('/tasks')
    for (const [line, cause] of [
      ['/tasks generate 2', /no turn 2/],
      ['/tasks strat 1 1', /Did you mean "start"\? Nothing changed\.\nUsage: \/tasks/],
      ['/tasks start 1 9', /No suggestion has that number[^]*1\. One/],
      ['/tasks start-all 7', /Turn 7 has no suggestions/],
      ['/tasks new  ', /Say what the task is/],
      [`/tasks new ${'x'.repeat(100_001)}`, /longer than 100000 bytes/],
      ['/tasks remove task/none', /No task of this repository is on the branch "task\/none"/],
    ]) {
      const { kind, text } = await session.command(line)
      assert.equal(kind, 'error')
      assert.match(text, cause)
    }
    const { reply } = await followUps(host, session.id, { op: 'strat' })
    assert.match(reply.error, /unknown variant `strat`/)
    assert.deepEqual([asked.requests.length, (await followUps(host, session.id)).view.started], [1, []])
    await session.command('/tasks list')
    assert.equal((await followUps(host, session.id)).view.problem, null)
  })

  it('another plugin keeps /tasks, and our replies then name the long form', async () => {
    const { session } = await afterTurn([suggesting(ONE)])
    await host.evaluate((ctx) => {
      const handler = () => ({ kind: 'success', text: 'theirs' })
      globalThis.unregister = ctx.commands.register({ name: 'tasks', description: 'Theirs', handler })
    })
    assert.equal((await session.command('/tasks')).text, 'theirs')
    assert.match((await session.command('/task-control TASKS')).text, /with \/task-control tasks start 1 <number>/)
    await host.evaluate(() => globalThis.unregister())
  })

  it('an unreadable file is set aside, and one of a newer format is left alone', async () => {
    const { session } = await afterTurn([suggesting(ONE), suggesting(TWO)])
    await session.command('/tasks')
    const path = join(host.stateDir, `planning/follow-ups/s-${session.id}.json`)
    writeFileSync(path, '{"version":1,"con')
    const [, aside] = (await followUps(host, session.id)).view.problem.match(/kept as (.*)\.$/)
    assert.equal(readFileSync(aside, 'utf8'), '{"version":1,"con')
    writeFileSync(path, '')
    assert.match((await session.command('/tasks')).text, /1\. Two[^]*could not be read, and is kept as/)

    writeFileSync(path, '{"version":2}')
    assert.match((await session.command('/tasks')).text, /newer dsh-task-control/)
    assert.equal(readFileSync(path, 'utf8'), '{"version":2}')
  })

  it('the frozen files of format 1 open whole', async () => {
    for (const kind of ['follow-ups', 'runs']) {
      cpSync(join(FIXTURE, kind), join(host.stateDir, 'planning', kind), { recursive: true })
    }
    const stored = (file) => JSON.parse(readFileSync(join(FIXTURE, file), 'utf8')).content
    const { view } = await followUps(host, 'session-parent')
    assert.deepEqual(view.suggestions, stored('follow-ups/s-session-parent.json').turns[0])
    assert.deepEqual(view.started, ['session-child'])
    const { parentId, worktree, evidence, notes } = (await startedTask(host, 'session-child')).view
    assert.deepEqual([parentId, worktree.branch, notes.length], ['session-parent', 'task/add-tests', 1])
    assert.deepEqual(evidence, stored('runs/s-session-child.json').evidence)
  })
})
