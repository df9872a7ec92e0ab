const count = (n: number, noun: string) => `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`

export const en = {
  /** For dates and times. */
  locale: 'en',
  units: { hours: 'h', minutes: 'min', seconds: 's' },
  untitled: 'Untitled task',
  unreachable: 'Cannot reach DSH. Reconnecting…',
  noAnswer: 'DSH did not answer. Check the task before you try again.',
  callsChanged: 'Other calls are waiting now. Look at them, then resume again.',
  dismiss: 'Dismiss',

  phase: {
    idle: 'Idle',
    running: 'Running',
    pausing: 'Pausing…',
    paused: 'Paused',
    cancelled: 'Cancelled',
    failed: 'Failed',
  },

  controls: {
    group: 'Task controls',
    pause: 'Pause task',
    resume: 'Resume task',
    cancel: 'Cancel task',
    modes: 'Pause modes',
    isDefault: 'Default',
    withShortcut: (label: string, key: string) => `${label} (${key})`,
  },

  modes: {
    safeWait: { name: 'Safe pause', hint: 'The answer and running calls finish first.' },
    safeStop: { name: 'Safe stop', hint: 'Cuts the answer off. Running calls finish first.' },
    force: { name: 'Force pause', hint: 'Cuts the answer off and kills running calls.' },
  },

  calls: {
    held: 'Not started',
    interrupted: 'Interrupted',
    run: 'Run',
    rerun: 'Run again',
    skip: 'Skip',
    stay: 'Stay paused',
    choiceFor: (call: string) => `On resume: ${call}`,
    due: (n: number) => `${count(n, 'call')} to run or skip`,
    runHint: 'Resumes with the model’s own arguments.',
    skipHint: 'Resumes, and tells the model what you skipped.',
    unknownOutcome: 'An interrupted call may have done some or all of its work.',
    showAll: 'Show all',
    showLess: 'Show less',
    omitted: (n: number) => `… and ${count(n, 'more character')}`,
  },

  bar: {
    label: 'Task status',
    since: (why: string, time: string) => `${why} · since\u00a0${time}`,
    withParent: 'With its parent task',
    unreadableRecord: 'Its saved state could not be read',
    resume: 'Resume',
    stopNow: 'Stop now',
    undo: 'Undo',
    openParent: 'Open parent task',
    waitingFor: (what: string, duration: string) => `Waiting for: ${what}, ${duration}`,
    awaited: {
      model: () => 'the model’s answer',
      host: () => 'DSH’s work between two steps',
      call: (call: string) => call,
      program: (call: string) => `the program ${call}`,
      killedCall: (call: string) => `${call} (told to stop)`,
      externalSubagent: () => 'an external subagent',
    },
    inSubagent: (what: string) => `${what} (subagent)`,
    andMore: (n: number) => `and ${n} more`,
    safeToClose: 'Nothing is running. It is safe to close the laptop.',
    jobsRun: (labels: string[]) => `Still running in the background: ${labels.join(', ')}`,
    restarted: 'DSH restarted during this pause. Resuming sends the model one short message.',
    redirecting: 'Your message takes over as soon as the pause lands.',
    awaitsUser: 'You can answer now. The answer takes effect when you resume.',
    waitingMessages: (n: number) => `${count(n, 'message')} will be delivered after you resume.`,
  },

  cancelled: {
    at: (time: string) => `at ${time}`,
    killed: (n: number) => `Killed ${count(n, 'call')}. Check for side effects.`,
    subagents: (n: number) => `Stopped ${count(n, 'subagent')}.`,
    kept: (n: number) => `${count(n, 'queued message')} will run before your next one.`,
    dropped: (n: number) => `Dropped ${count(n, 'queued message')}.`,
    drop: 'Drop queued messages',
  },

  overview: {
    title: 'Tasks',
    close: 'Close',
    pauseAll: 'Pause all',
    resumeAll: 'Resume all',
    empty: 'No task is running or paused.',
    paused: (n: number) => `${n} paused`,
    running: (n: number) => `${n} running`,
    subagent: 'Subagent',
    more: (n: number) => `${count(n, 'older task')} not shown. Pause all and Resume all include them.`,
  },

  settings: {
    title: 'Task Control',
    intro: (key: string) => `Changes apply at once. ${key} pauses or resumes the open task.`,
    defaultMode: {
      name: 'Default pause mode',
      hint: 'What the Pause button and /pause do. Safe lets running calls finish; force kills them.',
      values: { safe: 'Safe', force: 'Force' },
    },
    safeReasoning: {
      name: 'Reasoning during a safe pause',
      hint: 'An answer that is cut off is requested again on resume, which costs its tokens twice.',
      values: { wait: 'Let it finish', stop: 'Cut it off' },
    },
    language: {
      name: 'Language of command replies',
      hint: 'For /pause, /resume and /cancel. Buttons and bars follow DSH’s language.',
      values: { auto: 'Automatic', en: 'English', zh: '中文' },
    },
  },
}

export type Text = typeof en
