// A choice or an answer is the task's state: every way of going on obeys it.
import assert from 'node:assert/strict'
import { afterEach, before, describe, it } from 'node:test'
import {
  askUser,
  bashNeedingApproval,
  eachHost,
  finished,
  giveItAChance,
  has,
  KILLED,
  NEVER_RAN,
  outlastTimers,
  pausedAtBreakpoint,
  pausedWithHeld,
  pausedWithInterrupted,
  pauseNow,
  RAN_ONCE,
  saved,
  sendMessage,
  toolResults,
  work,
} from '../support/index.mjs'

const ANSWER = 'Paint it teal'

/** Chooses for the calls of the first step, in their order, as the bar does. */
function choose(host, { session, script }, ...list) {
  const choices = Object.fromEntries(list.map((choice, index) => [script.callId(0, index), choice]))
  return host.route({ action: { op: 'choose', target: { sessionId: session.id }, choices } })
}

const choicesOf = async ({ session }) => (await session.state()).calls.map(({ choice }) => choice)
const answersOf = async ({ session }) => (await session.state()).answers?.map(({ callId, answer }) => [callId, answer])
const runsOf = (host, { calls }) => calls.map(({ key }) => host.work.runs(key))

/** What the model is told after its last answer. */
const news = ({ messages }) => messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)
const newsWith = (request, pattern) => news(request).filter(({ text }) => pattern.test(text))

/** A task that was paused at an approval, which then got `reply`: 'allow' or 'reject'. Its command makes `ran`. */
async function approvalAnswered(host, reply) {
  const task = await host.run([{ calls: [bashNeedingApproval('touch ran')] }])
  const approval = await task.session.approval()
  await pauseNow(task.session, '/pause')
  await approval[reply]()
  await giveItAChance(host)
  return task
}

async function questionAnswered(host) {
  const task = await host.run([{ calls: [askUser()] }])
  const question = await task.session.question()
  await pauseNow(task.session, '/pause')
  await question.write(ANSWER)
  await giveItAChance(host)
  return task
}

function storedChoices(host) {
  const WAYS = {
    '/resume confirm rerun': ({ session }) => session.command('/resume confirm rerun'),
    '/resume all': ({ session }) => session.command('/resume all'),
    'a timer': ({ session }) => session.command('/pause for 1s'),
    'the service': ({ session }) => host.service('resume', session.id, { confirm: true, choice: 'rerun' }),
    'the route': ({ session: { id } }) =>
      host.route({ action: { op: 'resume', target: { sessionId: id }, options: { confirm: true, choice: 'rerun' } } }),
    async '/resume step'({ session }) {
      await session.command('/resume step')
      await session.until((state) => state.paused && state.pause.cause === 'step')
      await session.command('/resume rerun')
    },
  }
  for (const [way, goOn] of Object.entries(WAYS)) {
    it(`${way} does not run a call that is set to skip, and runs the undecided one`, async () => {
      const task = await pausedWithHeld(host)
      await choose(host, task, 'skip')
      await goOn(task)
      const [skipped] = toolResults(await finished(task, 1))
      assert.deepEqual(runsOf(host, task), [NEVER_RAN, RAN_ONCE])
      assert.match(skipped.text, /skip/)
    })
  }

  it('/resume skip covers only the undecided calls', async () => {
    const task = await pausedWithHeld(host)
    await choose(host, task, 'rerun')
    await task.session.command('/resume skip')
    await finished(task, 1)
    assert.deepEqual(runsOf(host, task), [RAN_ONCE, NEVER_RAN])
  })

  it('choosing resumes nothing, decided calls stay listed, and plain /resume goes on once none is undecided', async () => {
    const task = await pausedWithHeld(host)
    const { session, script } = task
    assert.deepEqual(await choicesOf(task), [null, null])
    assert.equal((await host.service('choose', session.id, { [script.callId(0, 0)]: 'skip' })).ok, true)
    assert.deepEqual(await choicesOf(task), ['skip', null])
    assert.equal((await session.command('/resume')).kind, 'error')

    const { key } = (await session.state()).calls[1]
    assert.equal((await host.service('choose', session.id, { [key]: 'rerun' })).ok, true)
    await giveItAChance(host)
    assert.deepEqual([await choicesOf(task), runsOf(host, task)], [['skip', 'rerun'], [NEVER_RAN, NEVER_RAN]])
    assert.equal((await session.command('/resume')).kind, 'success')
    await finished(task, 1)
    assert.deepEqual(runsOf(host, task), [NEVER_RAN, RAN_ONCE])
  })

  it('only a choice that names the call replaces one', async () => {
    const task = await pausedWithHeld(host, [work(), work(), work()])
    await choose(host, task, 'skip', 'skip', 'skip')
    await choose(host, task, 'rerun')
    await task.session.command('/pause force')
    await host.service('resume', task.session.id, { choices: { [task.script.callId(0, 1)]: 'rerun' } })
    assert.notEqual((await task.session.state()).phase, 'paused')
    await finished(task, 1)
    assert.deepEqual(runsOf(host, task), [RAN_ONCE, RAN_ONCE, NEVER_RAN])
  })

  it('a wrong session, call or choice is refused, and stores nothing', async () => {
    const task = await pausedWithHeld(host)
    const [first, second] = [0, 1].map((index) => task.script.callId(0, index))
    for (const [sessionId, choices] of [
      ['no-such-session', { [first]: 'skip' }],
      [task.session.id, { [first]: 'skip', 'no-such-call': 'skip' }],
      [task.session.id, { [first]: 'skip', [second]: 'maybe' }],
      [task.session.id, 'skip'],
    ]) {
      const { ok, error } = await host.service('choose', sessionId, choices)
      assert.deepEqual([ok, typeof error], [false, 'string'])
    }
    assert.deepEqual(await choicesOf(task), [null, null])
  })

  it('a choice does not pass to a later call with the same id', async () => {
    const [first, second] = [work(), work()].map((call) => ({ ...call, id: 'call_0' }))
    const task = await pausedWithHeld(host, [first], [{ calls: [second] }])
    await host.service('choose', task.session.id, { call_0: 'skip' })
    await task.session.command('/resume')
    await finished(task, 2)
    assert.deepEqual(runsOf(host, { calls: [first, second] }), [NEVER_RAN, RAN_ONCE])
  })

  for (const way of ['a timer', '/resume all']) {
    it(`${way} never runs an interrupted call, and goes on if it is set to skip`, async () => {
      const [toRerun, toSkip] = [await pausedWithInterrupted(host), await pausedWithInterrupted(host)]
      await choose(host, toRerun, 'rerun')
      await choose(host, toSkip, 'skip')
      for (const task of [toRerun, toSkip]) await WAYS[way](task)
      await Promise.all([outlastTimers(host, '1s'), finished(toSkip, 1)])
      assert.deepEqual([(await toRerun.session.state()).phase, toSkip.script.requests.length], ['paused', 2])
      assert.deepEqual(runsOf(host, { calls: [toRerun.call, toSkip.call] }), [KILLED, KILLED])
    })
  }

  it('/resume all passes a breakpoint only if its call is set to skip, and a timer never does', async () => {
    const tasks = [await pausedAtBreakpoint(host), await pausedAtBreakpoint(host)]
    const [toRun, toSkip] = tasks
    await choose(host, toRun, 'rerun')
    await choose(host, toSkip, 'skip')
    for (const task of tasks) await WAYS['a timer'](task)
    await outlastTimers(host, '1s')
    assert.deepEqual(tasks.map(({ script }) => script.requests.length), [1, 1])

    await toRun.session.command('/resume all')
    await finished(toSkip, 1)
    assert.deepEqual(tasks.map(({ session }) => has(session.cwd, 'ran')), [false, false])
    await toRun.session.command('/resume')
    await finished(toRun, 1)
    assert.ok(has(toRun.session.cwd, 'ran'))
  })
}

function keptAnswers(host) {
  for (const [reply, answer] of [['allow', 'approved'], ['reject', 'rejected']]) {
    it(`an approval that was ${answer} is in the state, and takes effect on resume`, async () => {
      const task = await approvalAnswered(host, reply)
      assert.equal(has(task.session.cwd, 'ran'), false)
      assert.deepEqual(await answersOf(task), [[task.script.callId(0), answer]])
      await task.session.command('/resume confirm rerun')
      await finished(task, 1)
      assert.deepEqual([has(task.session.cwd, 'ran'), await answersOf(task)], [reply === 'allow', []])
    })
  }

  for (const [what, pause, result] of [
    ["a question's answer", () => questionAnswered(host), new RegExp(ANSWER)],
    ['a rejection', () => approvalAnswered(host, 'reject'), /rejected/],
    ['the skip of an approved call', () => approvalAnswered(host, 'allow'), /sent a new message instead/],
  ]) {
    it(`after a message, the model gets ${what} as the call's result, and then the message`, async () => {
      const { session, script } = await pause()
      const instead = await sendMessage(host, session)
      const [first, ...rest] = news(await finished({ session, script: instead }, 0))
      assert.equal(first.callId, script.callId(0))
      assert.match(first.text, result)
      assert.equal(rest.filter(({ text }) => text.includes(instead.prompt)).length, 1)
      assert.deepEqual([script.requests.length, has(session.cwd, 'ran')], [1, false])
    })
  }
}

function afterACrash(host) {
  const tasks = {}
  before(async () => {
    tasks.rejected = await approvalAnswered(host, 'reject')
    tasks.approved = await approvalAnswered(host, 'allow')
    tasks.answered = await questionAnswered(host)
    tasks.answeredThenMessage = await questionAnswered(host)
    tasks.atBreakpoint = await pausedAtBreakpoint(host)
    tasks.decided = await pausedWithHeld(host)
    tasks.skipped = await pausedWithHeld(host, [work()])
    for (const { session } of Object.values(tasks)) await saved(host, session.id)
    // The route's answer alone says that these are on disk.
    await choose(host, tasks.decided, 'skip', 'rerun')
    await choose(host, tasks.skipped, 'skip')
    await host.restart({ signal: 'SIGKILL' })
  })

  it('the choices are still there, and plain /resume goes on', async () => {
    const task = tasks.decided
    assert.deepEqual(await choicesOf(task), ['skip', 'rerun'])
    assert.equal((await task.session.command('/resume')).kind, 'success')
    await finished(task, 1)
    assert.deepEqual(runsOf(host, task)[0], NEVER_RAN)
  })

  it('/resume confirm rerun tells the model that the call was skipped', async () => {
    const task = tasks.skipped
    await task.session.command('/resume confirm rerun')
    assert.equal(newsWith(await finished(task, 1), /skip/i).length, 1)
    assert.deepEqual(runsOf(host, task), [NEVER_RAN])
  })

  it('a rejected call is still rejected, and the model is told so once', async () => {
    const task = tasks.rejected
    const answers = await answersOf(task)
    await task.session.command('/resume confirm rerun')
    const told = newsWith(await finished(task, 1), /rejected/).filter(({ text }) => !text.includes('runtime context'))
    assert.deepEqual([told.length, has(task.session.cwd, 'ran')], [1, false])
    assert.deepEqual(answers, [[task.script.callId(0), 'rejected']])
  })

  it('an approval is still listed, and its call has not run', async () => {
    const task = tasks.approved
    assert.deepEqual(await answersOf(task), [[task.script.callId(0), 'approved']])
    assert.equal(has(task.session.cwd, 'ran'), false)
    await task.session.command('/cancel')
  })

  it("the model gets a question's answer on resume", async () => {
    const task = tasks.answered
    await task.session.command('/resume confirm rerun')
    assert.equal(newsWith(await finished(task, 1), new RegExp(ANSWER)).length, 1)
  })

  it("the model gets a question's answer with a message", async () => {
    const { session } = tasks.answeredThenMessage
    const request = await finished({ session, script: await sendMessage(host, session) }, 0)
    assert.equal(newsWith(request, new RegExp(ANSWER)).length, 1)
  })

  // Last, since it would resume the tasks above.
  it('a call is still at its breakpoint, so /resume all leaves the task out', async () => {
    const { session, script } = tasks.atBreakpoint
    assert.deepEqual((await session.state()).calls.map(({ atBreakpoint }) => atBreakpoint), [true])
    assert.match((await session.command('/resume all')).text, new RegExp(`${session.id}.*left paused`))
    await giveItAChance(host)
    assert.deepEqual([script.requests.length, has(session.cwd, 'ran')], [1, false])
  })
}

eachHost('choices and answers', { permission: 'default' }, (host) => {
  for (const [title, defineTests] of [['a stored choice', storedChoices], ['an answer', keptAnswers]]) {
    describe(title, () => {
      afterEach(async () => (await host.session()).command('/cancel all'))
      defineTests(host)
    })
  }
  describe('after kill -9', () => afterACrash(host))
})
