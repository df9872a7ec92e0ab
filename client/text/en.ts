import { count } from './count.ts'
import { planningEn } from './planning/en.ts'
import { settingsEn } from './settings/en.ts'

export const en = {
  ...planningEn,
  settings: settingsEn,
  /** For dates and times. */
  locale: 'en',
  units: { hours: 'h', minutes: 'min', seconds: 's' },
  untitled: 'Untitled task',
  unreachable: 'Cannot reach DSH. Reconnecting…',
  noAnswer: 'DSH did not answer. Check the task before you try again.',
  callsChanged: 'Other calls are waiting now. Look at them, then resume again.',
  choiceLost: (why: string) => `Your choice was not stored. ${why}`,
  callGone: 'That call is no longer waiting.',
  skipLost: 'Nothing was resumed, since your Skip was not stored. Choose it again, or resume again to run the call.',
  boardTab: 'Board',
  dismiss: 'Dismiss',

  phase: {
    idle: 'Idle',
    running: 'Running',
    pausing: 'Pausing…',
    paused: 'Paused',
    retrying: 'Retrying…',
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
    freeze: { name: 'Freeze', hint: 'Suspends commands and background jobs where they are.' },
    force: { name: 'Force pause', hint: 'Cuts the answer off and kills running calls.' },
  },

  causes: {
    unreadableRecord: { name: 'Its saved state could not be read', advice: '' },
    restart: { name: 'DSH stopped while it ran', advice: '' },
    budget: { name: 'Budget used up', advice: '' },
    breakpoint: { name: 'At a breakpoint', advice: '' },
    step: { name: 'One step at a time', advice: '' },
    outage: { name: 'Model out of reach', advice: 'The retries are used up. Resume to try again.' },
    badKey: { name: 'API key refused', advice: 'Correct the key in DSH’s settings, then resume.' },
    noBalance: { name: 'Balance used up', advice: 'Top up the account, then resume.' },
    repetition: { name: 'Repeating itself', advice: 'The same call gave the same result ten times in a row.' },
    fault: { name: 'A fault in Task Control', advice: 'No held call was run. You can resume or cancel.' },
  },

  forms: {
    close: 'Cancel',
    timed: {
      name: 'Timed pause',
      hint: 'Pauses now, and resumes by itself.',
      submit: 'Pause',
      clauses: { for: 'For', until: 'Until' },
      for: { label: 'Duration', example: '30m, 1h30m' },
      until: { label: 'Time on DSH’s clock', example: '18:00, 6pm' },
    },
    budget: {
      name: 'Set a budget',
      hint: 'Pauses after so many steps, minutes or tokens, counted from now.',
      submit: 'Set budget',
      amount: { label: 'Pause after', example: '20 steps, 45m, 200k tokens' },
    },
    breakpoint: {
      name: 'Set a breakpoint',
      hint: 'Pauses before every matching call, until it is cleared.',
      submit: 'Set breakpoint',
      tool: { label: 'Tool', example: 'bash' },
      contains: { label: 'Arguments contain (optional)', example: 'git push' },
    },
    example: (values: string) => `e.g. ${values}`,
  },

  limits: {
    label: 'Budgets and breakpoints',
    steps: (n: number) => count(n, 'step'),
    tokens: (n: number) => count(n, 'token'),
    after: (amounts: string[]) => `Pauses after ${amounts.join(' or ')}`,
    before: 'Pauses before',
    clear: 'Clear',
    clearAll: 'Clear budgets and breakpoints',
  },

  retry: {
    due: (attempt: number, most: number, left: string) => `Attempt ${attempt} of ${most} in ${left}`,
    underWay: (attempt: number, most: number) => `Attempt ${attempt} of ${most} is under way`,
    now: 'Retry now',
  },

  jobs: {
    label: 'Background jobs',
    status: { running: 'Running', stopping: 'Stopping', completed: 'Completed', killed: 'Killed', failed: 'Failed' },
    output: 'Output',
    freeze: 'Freeze',
    thaw: 'Thaw',
    kill: 'Kill',
    confirmKill: 'Confirm kill',
    pressAgain: 'Press again within 3 seconds to kill this job.',
  },

  notices: {
    paused: (why: string) => `Paused: ${why}`,
    recovered: 'Recovered, and carried on',
    failed: (why: string) => `Failed: ${why}`,
  },

  calls: {
    held: 'Not started',
    interrupted: 'Interrupted',
    atBreakpoint: 'Breakpoint',
    frozen: 'Frozen',
    expires: (left: string) => `DSH’s timeout ends it in ${left}. It then counts as interrupted.`,
    run: 'Run',
    rerun: 'Run again',
    skip: 'Skip',
    stay: 'Stay paused',
    choiceFor: (call: string) => `On resume: ${call}`,
    chosen: { rerun: 'You chose to run it, and that stands.', skip: 'You chose to skip it, and that stands.' },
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
    withDetail: (why: string, detail: string) => `${why}: ${detail}`,
    withParent: 'With its parent task',
    resume: 'Resume',
    step: 'Step',
    stepHint: 'Runs one call or one model step, then pauses again.',
    resumesAt: (time: string, left: string) => `Resumes by itself at ${time}, in ${left}.`,
    staysPaused: (time: string) => `It will not resume by itself at ${time}, since a call needs your choice.`,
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
      cleanUp: () => 'a killed command to clean up',
      freezing: (call: string) => `${call} (being frozen)`,
      unfreezable: (call: string) => `${call} (cannot be frozen)`,
      externalSubagent: () => 'an external subagent',
    },
    inSubagent: (what: string) => `${what} (subagent)`,
    andMore: (n: number) => `and ${n} more`,
    safeToClose: 'Nothing is running. It is safe to close the laptop.',
    jobsRun: (labels: string[]) => `Still running in the background: ${labels.join(', ')}`,
    jobsFrozen: (labels: string[]) => `Frozen in the background: ${labels.join(', ')}`,
    restarted: 'DSH restarted while this task was unfinished. Resuming sends the model one short message.',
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
}

export type Text = typeof en
