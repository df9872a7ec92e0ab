// What the scripted model of `npm start` does with any prompt: a slow, harmless task to try the buttons on.

interface Message {
  role: string
  text: string
  calls?: unknown[]
}

/** The thought, the call's description, its seconds, and its last line of output. */
const STEPS: [string, string, number, string][] = [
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

const INTRODUCTION = 'I am a scripted model: whatever you type, I act out a release in twelve slow steps. '
  + 'The commands only wait and print. Try pausing, resuming and cancelling with the buttons in the input bar.'
const AFTERTHOUGHT = 'I am thinking slowly on purpose, so that there is time to pause me in the middle of a thought.'
const CHUNK_DELAY_MS = 70

/** DSH adds user messages of its own, which must not start the task over. */
const isPrompt = ({ role, text }: Message) =>
  role === 'user' && !/^(Current runtime context|Time sampled|<system-reminder>)/.test(text)

export function sampleStep({ messages }: { messages: Message[] }): object {
  const index = messages.slice(messages.findLastIndex(isPrompt)).filter(({ role }) => role === 'assistant').length
  const step = STEPS[index]
  if (!step) return { text: 'The sample task is done. Send any message to run it again.', chunkDelayMs: CHUNK_DELAY_MS }

  const [thought, description, seconds, result] = step
  const command = `sleep ${seconds} && echo '${description}: ${result}'`
  return {
    reasoning: `${thought} ${AFTERTHOUGHT}`,
    text: index === 0 ? INTRODUCTION : `Step ${index + 1} of ${STEPS.length}.`,
    calls: [{ id: `call_${messages.length}`, name: 'bash', arguments: { command, description } }],
    chunkDelayMs: CHUNK_DELAY_MS,
  }
}
