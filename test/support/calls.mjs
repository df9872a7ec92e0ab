// Tool calls for a script's steps, valid on every host.
import { unique } from './unique.mjs'

function workCall(name, { key = unique('work'), ...rest } = {}) {
  return { name, arguments: { key, ...rest }, key }
}

/** Calls of the test tools (probe/work-tools.mjs): `{ key?, description?, hold?, stubborn? }`. Each has its `key`. */
export const work = (args) => workCall('work', args)
export const workParallel = (args) => workCall('work_parallel', args)
export const workTimed = (args) => workCall('work_timed', args)

export const bash = (command, extra) => ({
  name: 'bash',
  arguments: { command, description: 'Run a command', ...extra },
})

/** Raises an approval on a host started with `permission: 'default'`. */
export const bashNeedingApproval = (command, extra) =>
  bash(command, { sandbox_permissions: 'danger-full-access', justification: 'The test asks for it.', ...extra })

export const askUser = (question = 'Go on?', labels = ['Yes', 'No']) => ({
  name: 'ask_user_question',
  arguments: { questions: [{ id: 'question', question, options: labels.map((label) => ({ label })) }] },
})

/** Starts a subagent that follows `script`. DSH 0.2 runs it in the background whatever is asked. */
export const subagent = (script, { background = false, description = 'Do a subtask' } = {}) => ({
  name: 'subagent',
  arguments: { description, prompt: script.prompt, run_in_background: background },
})
