export const settingsEn = {
  title: 'Task Control',
  intro: (key: string) => `Changes apply at once. ${key} pauses or resumes the open task.`,
  defaultMode: {
    name: 'Default pause mode',
    hint: 'What the Pause button and /pause do. Safe lets running calls finish, freeze suspends them, force kills them.',
    values: { safe: 'Safe', freeze: 'Freeze', force: 'Force' },
  },
  safeReasoning: {
    name: 'Reasoning during a safe pause',
    hint: 'An answer that is cut off is requested again on resume, which costs its tokens twice.',
    values: { wait: 'Let it finish', stop: 'Cut it off' },
  },
  language: {
    name: 'Language of command replies',
    hint: 'For /pause, /resume, /cancel, /jobs and /tasks. Buttons and bars follow DSH’s language.',
    values: { auto: 'Automatic', en: 'English', zh: '中文' },
  },
  notifications: {
    name: 'Notifications in this browser',
    hint: 'When a task pauses by itself, recovers or fails. A DSH tab must stay open.',
    denied: 'The browser did not allow notifications. Allow them in its settings for this site, then try again.',
    unsupported: 'This browser offers no notifications here. They need https or localhost.',
  },
  recoveryTitle: 'Recovery',
  recovery: {
    enabled: {
      name: 'Recover from failures',
      hint: 'Retries a model request that DSH gave up on, and pauses on a bad key or an empty balance.',
    },
    maxAttempts: { name: 'Retries before pausing', hint: '0 to 100. The waits grow from 3 seconds to 5 minutes.' },
    afterRestart: {
      name: 'After DSH restarts',
      hint: 'A task continues only if it stopped under 15 minutes ago and no call has an unknown outcome.',
      values: { pause: 'Stay paused', continue: 'Continue' },
    },
    continueCutOff: { name: 'Continue cut-off answers', hint: 'When an answer runs into the output limit.' },
    maxContinuations: { name: 'Continuations for each prompt', hint: '1 to 20.' },
    pauseOnRepetition: {
      name: 'Pause on repetition',
      hint: 'When the same call gives the same result ten times in a row.',
    },
  },
  planningTitle: 'Follow-ups and board',
  morePlanning: 'More follow-up settings',
  turnsOwn: 'The turn’s own',
  followUps: {
    suggest: {
      name: 'Suggest follow-ups after each turn',
      hint: 'Costs one more model call for each turn: by default up to about 3,000 tokens in, more in Chinese, and at most 1,024 out. /tasks suggests on demand even when this is off.',
    },
    maxTasks: { name: 'Suggestions at a time', hint: '1 to 5. Each makes the model’s answer longer.' },
    mode: {
      name: 'What suggestions are based on',
      hint: 'A summary costs fewer tokens: by default, its limit is half as long.',
      values: { fork: 'Recent conversation', digest: 'Short summary' },
    },
    maxForkChars: {
      name: 'Length of the conversation sent',
      hint: '500 to 1,000,000 characters. A token is about 4 characters of English, or 1 to 2 of Chinese.',
    },
    maxInputChars: { name: 'Length of the summary sent', hint: '500 to 1,000,000 characters, at the same cost.' },
    fallback: {
      name: 'Fall back to the summary',
      hint: 'When the conversation brings no usable suggestion. It costs a second call.',
    },
    maxTokens: { name: 'Longest answer', hint: '64 to 32,000 tokens. Too few cut the suggestions off.' },
    temperature: { name: 'Temperature', hint: '0 to 2. Higher gives more varied suggestions, at the same cost.' },
    timeoutMs: { name: 'Time limit', hint: '100 to 600,000 ms. A call that runs out of time may still be billed.' },
    provider: { name: 'Provider for suggestions', hint: 'Its id in DSH.' },
    model: { name: 'Model for suggestions', hint: 'Its id in DSH. A smaller model costs less for each token.' },
    skipSubagents: { name: 'No suggestions for subagents', hint: 'Off, each of their turns costs a call too.' },
    skipTaskSessions: { name: 'No suggestions for started tasks', hint: 'Off, each of their turns costs a call too.' },
    worktreePrefix: { name: 'Branch prefix', hint: 'How the branch of each started task begins. It costs no tokens.' },
    worktreeFallback: {
      name: 'Start tasks outside Git too',
      hint: 'With no repository there is no worktree, so the task shares its parent’s folder.',
    },
  },
  board: {
    enabled: {
      name: 'Board',
      hint: 'A kanban board for each workspace, in a session tab. The model gets 14 tools for it, which add about 1,000 tokens to every request.',
    },
  },
  templatesTitle: 'Messages to the model',
  templatesIntro: 'How each message begins. The facts, such as which call or job, always follow.',
  reset: 'Reset',
  templates: {
    resumedAfterRestart: 'Resumed after a restart',
    redirectedAfterRestart: 'New message after a restart',
    skipped: 'Call skipped',
    skippedForMessage: 'Call skipped for a new message',
    jobKilled: 'Background job killed',
    cutOff: 'Answer cut off',
    taskContext: 'Background for a started task',
    suggestTasks: 'Asking for suggestions',
  },
}
