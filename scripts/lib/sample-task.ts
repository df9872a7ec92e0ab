// What the scripted model of `npm start` does with any prompt: a slow, harmless task to try the buttons on.

interface Message {
  role: string
  text: string
  calls?: unknown[]
}

/** `file` gets the line in place of the output. */
type Step = [thought: string, description: string, seconds: number, line: string, file?: string]

const STEPS: Step[] = [
  ['I should see what is in the project before I change anything.', 'Survey the project', 3, '42 files'],
  ['A release must start from the dependencies that are pinned.', 'Install the dependencies', 5, '118 packages'],
  ['Style problems are the cheapest to find, so they go first.', 'Check the formatting', 3, 'all tidy'],
  ['The types will tell me whether the modules still fit together.', 'Check the types', 4, 'no errors'],
  ['Now the unit tests, which cover each module by itself.', 'Run the unit tests', 6, '312 passed'],
  ['The slower tests need some data to work on.', 'Seed the test database', 4, '5,000 rows'],
  ['This is the longest step, and a good one to interrupt.', 'Run the integration tests', 12, '48 passed'],
  ['Everything passes, so the code is ready to be built.', 'Build the release', 6, 'built'],
  ['I want to be sure that nothing has become slower.', 'Run the benchmarks', 5, 'no regressions'],
  ['Users will want to know what has changed.', 'Draft the release notes', 3, '9 entries'],
  ['The build and the notes belong in one archive.', 'Pack the archive', 4, '1.8 MB'],
  ['One last look, to be sure that the archive is whole.', 'Verify the archive', 3, 'checksum matches'],
]

/** What `/tasks` suggests: the title, the branch, and the file that the task writes. */
const FOLLOW_UPS = [
  ['Write the changelog', 'changelog', 'CHANGELOG.md'],
  ['Write an upgrade guide', 'upgrade-guide', 'UPGRADING.md'],
  ['Announce the release in the README', 'announcement', 'README.md'],
].map(([title = '', branch, file], at) => {
  const steps: Step[] = [
    ['This task has a worktree of its own, so it disturbs no other.', 'Read the history', 4 + 3 * at, '9 commits'],
    ['Now I know what to write.', title, 6, 'Version 2.4 is out.', file],
    ['The session that started me can pause me, too.', 'Proofread it', 6, 'no mistakes'],
  ]
  return { title, branch, prompt: `Say in ${file} what version 2.4 brings.`, steps, file }
})

const INTRODUCTION = 'I am a scripted model: whatever you type, I act out a release in twelve slow steps. '
  + 'The commands only wait and print. Try pausing, resuming and cancelling with the buttons in the input bar. '
  + 'Once I have ended, or you have cancelled me, type /tasks for follow-ups.'
const ENDING = 'The sample task is done. Type /tasks for follow-ups, or send any message to run it again.'
const AFTERTHOUGHT = 'I am thinking slowly on purpose, so that there is time to pause me in the middle of a thought.'
const CHUNK_DELAY_MS = 70

/** DSH adds user messages of its own, which must not start the task over. */
const isPrompt = ({ role, text }: Message) =>
  role === 'user' && !/^(Current runtime context|Time sampled|<system-reminder>)/.test(text)

export function sampleStep({ messages }: { messages: Message[] }): object {
  const followUp = FOLLOW_UPS.find(({ prompt }) => messages.some(({ text }) => text.startsWith(prompt)))
  const steps = followUp?.steps ?? STEPS
  const index = messages.slice(messages.findLastIndex(isPrompt)).filter(({ role }) => role === 'assistant').length
  const step = steps[index]
  if (!step) return { text: followUp ? `I added a line to ${followUp.file}.` : ENDING, chunkDelayMs: CHUNK_DELAY_MS }

  const [thought, description, seconds, line, file] = step
  const command = `sleep ${seconds} && echo ${file ? `'${line}' >> ${file}` : `'${description}: ${line}'`}`
  return {
    reasoning: `${thought} ${AFTERTHOUGHT}`,
    text: step === STEPS[0] ? INTRODUCTION : `Step ${index + 1} of ${steps.length}.`,
    calls: [{ id: `call_${messages.length}`, name: 'bash', arguments: { command, description } }],
    chunkDelayMs: CHUNK_DELAY_MS,
  }
}

export function sampleSuggestions(): object {
  const tasks = FOLLOW_UPS.map(({ title, prompt, branch }) => ({ title, prompt, branch }))
  return { text: JSON.stringify({ tasks }), delayMs: 1000 }
}
