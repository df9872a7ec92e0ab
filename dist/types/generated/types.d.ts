/**
 * Which of the three controls would do something now.
 */
export type Abilities = {
    pause: boolean;
    resume: boolean;
    cancel: boolean;
};
/**
 * Why a turn's signal fired.
 */
export type Abort = "stopped" | "disposed" | "signedOut";
export type Action = {
    "op": "poll";
    version?: string;
    /**
     * The sessions on show. They are listed even when the list is cut.
     */
    watch: Array<string>;
} | {
    "op": "pause";
    target: RouteTarget;
    options: PauseOptions;
} | {
    "op": "resume";
    target: RouteTarget;
    options: ResumeOptions;
} | {
    "op": "choose";
    target: RouteTarget;
    choices: {
        [key in string]: Choice;
    };
} | {
    "op": "cancel";
    target: RouteTarget;
    options: CancelOptions;
} | {
    "op": "command";
    sessionId: string;
    input: string;
} | {
    "op": "dismiss";
    target: RouteTarget;
} | {
    "op": "settings";
    /**
     * By dotted key, such as `recovery.enabled`. Null goes back to the default.
     */
    changes: Record<string, string | number | boolean | null>;
};
export type AfterRestart = "pause" | "continue";
/**
 * What a person answered to a call's approval or question.
 */
export type Answer = "approved" | "rejected" | {
    "text": string;
};
export type AnswerKind = "approved" | "rejected" | "answered";
export type AnsweredCall = {
    answer: AnswerKind;
    /**
     * Unique in the task, unlike `callId`. Use it in `choices`.
     */
    key: string;
    callId: string;
    sessionId: string;
    name: string;
    /**
     * The model's own description of the call. Empty when it gave none.
     */
    purpose: string;
    /**
     * The command, the path or else the arguments, cut to 2,000 characters.
     */
    detail: string;
    /**
     * How many characters were cut from `detail`.
     */
    detailOmitted: number;
};
export type Ask = {
    "kind": "session";
    session: string;
} | {
    "kind": "workspaces";
} | {
    "kind": "taskFolders";
} | {
    "kind": "said";
    session: string;
    before: number | null;
} | ({
    "kind": "complete";
} & Completion) | {
    "kind": "createSession";
    like: string;
    cwd: string;
    title: string;
} | {
    "kind": "prompt";
    session: string;
    text: string;
    background: string;
} | {
    "kind": "discard";
    session: string;
};
/**
 * As a URL has them.
 */
export type Authority = {
    hostname: string;
    /**
     * With the port.
     */
    host: string;
};
export type Awaited = {
    kind: AwaitedKind;
    sessionId: string;
    /**
     * Set where a call is what is awaited.
     */
    call: CallView | null;
    since: number;
};
export type AwaitedKind = "model" | "host" | "call" | "program" | "killedCall" | "cleanUp" | "freezing" | "unfreezable" | "externalSubagent";
export type BoardAction = {
    "op": "get";
} | {
    "op": "listWorkspaces";
} | {
    "op": "create";
    template: BoardTemplate;
} | {
    "op": "addCard";
    columnId?: string;
    fields: CardFields;
} | {
    "op": "updateCard";
    cardId: string;
    fields: CardFields;
} | {
    "op": "moveCard";
    cardId: string;
    columnId: string;
    toIndex?: number;
} | {
    "op": "duplicateCard";
    cardId: string;
    columnId?: string;
    toIndex?: number;
} | {
    "op": "deleteCards";
    cardIds: Array<string>;
} | {
    "op": "restoreCard";
    cardId: string;
} | {
    "op": "purgeCards";
    cardIds: Array<string>;
} | {
    "op": "moveCardToWorkspace";
    cardId: string;
    workspaceId: string;
} | {
    "op": "undo";
} | {
    "op": "redo";
} | {
    "op": "addColumn";
    title: string;
} | {
    "op": "renameColumn";
    columnId: string;
    title: string;
} | {
    "op": "deleteColumn";
    columnId: string;
} | {
    "op": "startCard";
    cardId: string;
    budget?: string;
    previous?: string;
} | {
    "op": "acceptCard";
    cardId: string;
};
export type BoardColumn = {
    id: string;
    title: string;
    cards: Array<string>;
};
/**
 * A card must meet every part that is set.
 */
export type BoardFilter = {
    search?: string;
    priority?: Priority;
    label?: string;
    overdue?: boolean;
};
/**
 * What a `Lens` shows of the cards that are not in the trash.
 */
export type BoardFindings = {
    /**
     * Null where the filter asks for nothing.
     */
    matches: Array<string> | null;
    overdue: Array<string>;
    /**
     * The most used first.
     */
    labels: Array<string>;
};
export type BoardLayout = {
    columns: Array<BoardColumn>;
    /**
     * Newest first.
     */
    trash: Array<string>;
};
/**
 * How a page looks at the board.
 */
export type BoardLens = {
    /**
     * `YYYY-MM-DD` where the user is, which may not be where the host is.
     */
    today: string;
    filter: BoardFilter;
};
export type BoardRequest = {
    /**
     * Any session of the workspace, or of one of its worktrees.
     */
    sessionId: string;
    /**
     * The `revision` that the page has. The answer then holds only what changed since, if the host still knows.
     */
    since?: string;
    /**
     * With one, the answer has `findings`.
     */
    lens?: BoardLens;
    action: BoardAction;
};
export type BoardSettings = {
    enabled: boolean;
};
export type BoardTemplate = "basic" | "development" | "bugs";
export type BoardUpdate = {
    id: string;
    /**
     * The workspace's name.
     */
    title: string;
    /**
     * False until a template is chosen or a first edit is made.
     */
    exists: boolean;
    /**
     * Opaque.
     */
    revision: string;
    /**
     * `cards` has every card, and replaces what the page knew. Otherwise it has the new and changed ones.
     */
    isWhole: boolean;
    cards: Array<Card>;
    /**
     * Null when nothing changed since `since`. A card that is nowhere in it is gone.
     */
    layout: BoardLayout | null;
    findings: BoardFindings | null;
    undoSteps: number;
    redoSteps: number;
    /**
     * Sentences for the user, such as where an unreadable board was put.
     */
    problems: Array<string>;
    /**
     * The others that a card can move to. Only for `ListWorkspaces`.
     */
    workspaces: Array<WorkspaceChoice>;
};
export type Breakpoint = {
    tool: string;
    /**
     * Empty holds every call of the tool.
     */
    text: string;
};
export type CallView = {
    /**
     * Unique in the task, unlike `callId`. Use it in `choices`.
     */
    key: string;
    callId: string;
    sessionId: string;
    name: string;
    /**
     * The model's own description of the call. Empty when it gave none.
     */
    purpose: string;
    /**
     * The command, the path or else the arguments, cut to 2,000 characters.
     */
    detail: string;
    /**
     * How many characters were cut from `detail`.
     */
    detailOmitted: number;
};
/**
 * Where a request comes from, on a DSH that does not guard a plugin's route itself.
 */
export type Caller = {
    /**
     * The `Host` header. Null when it is missing or names no host.
     */
    target: Authority | null;
    /**
     * The host and port of the `Origin` header. Empty when it names none.
     */
    origin: string | null;
    /**
     * The `Sec-Fetch-Site` header.
     */
    site: string | null;
    /**
     * The hosts that DSH is told to trust, each as it was written and as it was read.
     */
    trusted: Array<[string, Authority | null]>;
};
export type CancelOptions = {
    /**
     * Also drops the queued messages.
     */
    clear?: boolean;
};
export type CancelReport = {
    at: number;
    /**
     * Calls that had started, and so may have had side effects.
     */
    killed: Array<CallView>;
    stoppedSubagents: number;
    /**
     * Queued messages that remain. They run before the next one.
     */
    keptMessages: number;
    droppedMessages: number;
};
export type Card = {
    id: string;
    title: string;
    note: string;
    label: string;
    priority: Priority | null;
    /**
     * `#rrggbb`, or empty.
     */
    color: string;
    /**
     * `YYYY-MM-DD`, or empty.
     */
    dueDate: string;
    /**
     * The last task that was started from it.
     */
    task: CardTask | null;
};
/**
 * A field that is missing stays as it is. An empty one is cleared.
 */
export type CardFields = {
    title?: string;
    note?: string;
    label?: string;
    priority?: string;
    color?: string;
    dueDate?: string;
};
export type CardTask = {
    /**
     * It has a `RunView`.
     */
    sessionId: string;
    accepted: boolean;
};
export type Cause = "user" | "unreadableRecord" | "restart" | "budget" | "breakpoint" | "step" | "outage" | "badKey" | "noBalance" | "repetition" | "fault";
export type CauseView = {
    cause: Cause;
    detail: string;
};
export type ChangedFile = {
    path: string;
    change: FileChange;
};
export type Choice = "rerun" | "skip";
export type Completed = {
    /**
     * As far as it got.
     */
    text: string;
    timedOut: boolean;
    /**
     * Why the provider failed, if it did.
     */
    failure: string | null;
};
export type Completion = {
    /**
     * Whose model answers, where `provider` and `model` do not say.
     */
    session: string;
    provider: string | null;
    model: string | null;
    system: string;
    prompt: string;
    maxTokens: number;
    temperature: number;
    timeoutMs: number;
};
export type DshWorkspace = {
    id: string;
    path: string;
    title: string;
};
export type Effect = {
    "kind": "release";
    ticket: number;
    verdict: Verdict;
} | {
    "kind": "resolve";
    ticket: number;
    value: unknown;
} | {
    "kind": "cutRequest";
    agent: string;
} | {
    "kind": "killCall";
    agent: string;
    callId: string;
} | {
    "kind": "killJob";
    agent: string;
    jobId: string;
    note: string;
} | {
    "kind": "ask";
    agent: string;
    ticket: number;
    query: Query;
} | {
    "kind": "stopExternal";
    agent: string;
    parent: string;
} | {
    "kind": "endTurn";
    agent: string;
    keepInbox: boolean;
} | {
    "kind": "setGoal";
    agent: string;
    armed: boolean;
} | {
    "kind": "place";
    agent: string;
    mail: Mail;
    index: number;
} | {
    "kind": "drop";
    agent: string;
    messageId: string;
} | {
    "kind": "lead";
    agent: string;
    messageId: string;
} | {
    "kind": "note";
    agent: string;
    text: string;
    wake: boolean;
} | {
    "kind": "load";
    agent: string;
} | {
    "kind": "readLog";
    agent: string;
    since: number;
} | {
    "kind": "timer";
    agent: string;
    ms: number;
    at: number;
} | {
    "kind": "watch";
    agent: string;
    ticket: number;
    what: Expected;
} | {
    "kind": "pace";
    ms: number;
} | {
    "kind": "expire";
    ticket: number;
    ms: number;
} | {
    "kind": "save";
} | {
    "kind": "signal";
} | {
    "kind": "survey";
} | {
    "kind": "checkExistence";
    sessions: Array<string>;
} | {
    "kind": "changed";
    sessions: Array<string>;
} | {
    "kind": "ended";
    agent: string;
    cancelled: boolean;
} | {
    "kind": "languageChanged";
} | {
    "kind": "settingsChanged";
};
export type Ending = "cutShort" | "stopped" | "byItself";
export type Evidence = {
    endedAt: number;
    ending: RunEnding;
    /**
     * The model's last answer, cut to 8,000 characters.
     */
    answer: string;
    /**
     * What the task itself changed, committed or not. The first 200.
     */
    files: Array<ChangedFile>;
    moreFiles: number;
    /**
     * Why the files could not be listed.
     */
    filesProblem: string | null;
};
/**
 * What DSH is about to do with an agent that has no turn.
 */
export type Expected = "prompt" | "wake" | "report";
export type Failure = {
    code: string;
    status: number | null;
    retryAfterMs: number | null;
    message: string;
};
export type FileChange = "added" | "modified" | "deleted";
export type FollowUpSettings = {
    /**
     * After every completed turn. `/tasks` works without it.
     */
    suggest: boolean;
    /**
     * 1 to 5.
     */
    maxTasks: number;
    /**
     * 64 to 32,000.
     */
    maxTokens: number;
    /**
     * 0 to 2.
     */
    temperature: number;
    /**
     * 100 to 600,000.
     */
    timeoutMs: number;
    mode: SuggestionMode;
    /**
     * 500 to 1,000,000.
     */
    maxForkChars: number;
    /**
     * The length of a digest: 500 to 1,000,000.
     */
    maxInputChars: number;
    /**
     * Tries a digest when a fork fails or brings nothing usable.
     */
    fallback: boolean;
    skipSubagents: boolean;
    skipTaskSessions: boolean;
    /**
     * Outside a Git repository, a task runs in its parent's folder. Off, it does not start.
     */
    worktreeFallback: boolean;
    worktreePrefix: string;
    /**
     * Empty for the turn's own.
     */
    provider: string;
    model: string;
};
export type FollowUpsAction = {
    "op": "get";
} | {
    "op": "generate";
    turn?: number;
} | {
    "op": "start";
    turn: number;
    taskId: number;
} | {
    "op": "startAll";
    turn?: number;
} | {
    "op": "new";
    prompt: string;
} | {
    "op": "dismiss";
};
export type FollowUpsRequest = {
    sessionId: string;
    action: FollowUpsAction;
};
export type FollowUpsView = {
    /**
     * The newest, unless they were dismissed.
     */
    suggestions: Suggestions | null;
    /**
     * The model is being asked now.
     */
    isSuggesting: boolean;
    /**
     * Why the last `/tasks` did nothing, or trouble with what was stored.
     */
    problem: string | null;
    /**
     * The tasks that were started from this session, oldest first. Each has a `RunView`.
     */
    started: Array<string>;
    /**
     * This session was itself started by the plugin, and has a `RunView`.
     */
    isRun: boolean;
};
export type FrozenCall = {
    call: CallView;
    /**
     * When DSH's timeout ends the command, on hosts where it does. It then counts as interrupted.
     */
    expiresAt: number | null;
};
/**
 * A place where the agent asks whether it may go on.
 */
export type Gate = "step" | "request" | {
    "failure": Failure;
} | {
    "inner": {
        call: ToolCall;
        program: string;
    };
} | {
    "admit": {
        callId: string;
    };
} | {
    "start": {
        callId: string;
    };
} | {
    "answer": {
        callId: string;
        answer: Answer | null;
    };
} | {
    "end": {
        callId: string;
        failed: boolean;
        timedOut: boolean;
    };
};
export type Hook = "created" | "status" | "log" | "inbox" | "step" | "request" | "stream" | "failure" | "policy" | "body";
/**
 * Something that happened to one agent.
 */
export type HostEvent = {
    "loaded": {
        parent: string | null;
        inbox: Array<Mail>;
    };
} | {
    "loadFailed": {
        error: string;
    };
} | {
    "externalStarted": {
        parent: string;
        label: string;
    };
} | "gone" | "deleted" | {
    "running": {
        owner: string | null;
    };
} | "turnStarted" | "idle" | {
    "aborted": Abort;
} | {
    "failed": {
        message: string;
    };
} | {
    "goal": {
        armed: boolean;
    };
} | "goalPaused" | {
    "jobs": Array<JobInfo>;
} | {
    "jobStarted": {
        jobId: string;
        mark: string;
    };
} | {
    "inserted": {
        mail: Mail;
        index: number;
    };
} | {
    "claimed": {
        id: string;
    };
} | {
    "discarded": {
        id: string;
    };
} | {
    "messageLogged": {
        id: string;
    };
} | {
    "replied": {
        calls: Array<ToolCall>;
        tokens: Tokens;
    };
} | "cutOff" | "backingOff" | {
    "asking": {
        callId: string;
    };
} | {
    "output": {
        callId: string;
        output: string;
    };
} | {
    "resultLogged": {
        callId: string;
    };
} | {
    "tick": {
        at: number;
    };
} | {
    "caughtUp": {
        ticket: number;
    };
};
export type Job = {
    frozen: boolean;
    canFreeze: boolean;
    /**
     * DSH does not know it: a call left it running, or it has outlived its host. It has no output to show.
     */
    leftover: boolean;
    /**
     * Opaque, and unique in the host.
     */
    id: string;
    label: string;
    /**
     * DSH's word: `running`, `stopping`, `completed`, `killed` or `failed`.
     */
    status: string;
    startedAt: number;
    finishedAt: number | null;
};
export type JobInfo = {
    /**
     * Opaque, and unique in the host.
     */
    id: string;
    label: string;
    /**
     * DSH's word: `running`, `stopping`, `completed`, `killed` or `failed`.
     */
    status: string;
    startedAt: number;
    finishedAt: number | null;
};
export type Lang = "en" | "zh";
export type Language = "auto" | "en" | "zh";
export type LeftAlone = {
    pid: number;
    /**
     * Its command line.
     */
    label: string;
};
export type Limits = {
    steps: number | null;
    tokens: number | null;
    until: number | null;
    /**
     * How the task is paused when a budget is used up.
     */
    strength: Strength;
    breakpoints: Array<Breakpoint>;
};
/**
 * One task of `list()`, with its subagents.
 */
export type Listed = number | Array<TaskState>;
export type LogEntry = "turnStart" | {
    "message": Mail;
} | {
    "answer": {
        calls: Array<ToolCall>;
        tokens: Tokens;
    };
} | {
    "call": string;
} | {
    "result": {
        callId: string;
        standsIn: boolean | null;
    };
} | {
    "turnEnd": Ending;
};
/**
 * A message in an agent's inbox.
 */
export type Mail = {
    id: string;
    origin: Origin;
    queue: Queue;
    /**
     * The start of its text.
     */
    text: string;
    /**
     * DSH's whole message, as JSON text.
     */
    json: string;
};
export type Mode = "safe" | "freeze" | "force";
/**
 * It is in every snapshot for as long as it holds, so a page shows those that the one before did not have.
 */
export type Notice = {
    sessionId: string;
    event: NoticeEvent;
};
export type NoticeEvent = {
    "kind": "paused";
    at: number;
    cause: Cause;
    detail: string;
} | {
    "kind": "recovered";
    at: number;
} | {
    "kind": "failed";
    detail: string;
};
export type Origin = "person" | "prompt" | "notice" | "goalRound" | "own" | "other";
export type PauseOptions = {
    mode?: Mode;
    /**
     * What a safe pause does with reasoning in flight.
     */
    reason?: Reasoning;
    /**
     * When the task resumes by itself, in milliseconds since the epoch.
     */
    resumeAt?: number;
};
export type PauseView = {
    /**
     * The first of its causes.
     */
    cause: Cause;
    strength: Strength;
    since: number;
    /**
     * The provider's error, the breakpoint or the repeated call, where the cause has one.
     */
    detail: string;
    otherCauses: Array<CauseView>;
    /**
     * When it resumes by itself, unless a call needs a choice then.
     */
    resumesAt: number | null;
    /**
     * Why the timer that was set will not resume it.
     */
    timerBlocked: TimerBlock | null;
    /**
     * The session that was paused: this one, or one above it.
     */
    owner: string;
    /**
     * DSH or the plugin stopped since, so resuming sends the model one short message.
     */
    restarted: boolean;
    /**
     * A person's message will end the pause as soon as it lands.
     */
    redirecting: boolean;
    /**
     * Paused, on disk, and no process of the task runs.
     */
    safeToClose: boolean;
};
export type PendingCall = {
    /**
     * It was killed and its outcome is unknown. Otherwise it is held, and never started.
     */
    interrupted: boolean;
    /**
     * A breakpoint holds it.
     */
    atBreakpoint: boolean;
    /**
     * Null while it is undecided.
     */
    choice: Choice | null;
    /**
     * Set if its command has outlived the host. Either choice, a message and a cancel end that first.
     */
    process: ProcessState | null;
    /**
     * Unique in the task, unlike `callId`. Use it in `choices`.
     */
    key: string;
    callId: string;
    sessionId: string;
    name: string;
    /**
     * The model's own description of the call. Empty when it gave none.
     */
    purpose: string;
    /**
     * The command, the path or else the arguments, cut to 2,000 characters.
     */
    detail: string;
    /**
     * How many characters were cut from `detail`.
     */
    detailOmitted: number;
};
export type Phase = "idle" | "running" | "pausing" | "paused";
export type Plan = {
    "followUps": FollowUpsRequest;
} | {
    "run": RunRequest;
} | {
    "board": BoardRequest;
};
export type PlanAnswer = {
    reply: Reply;
    /**
     * How the thing asked about stands afterwards. Null with a refusal.
     */
    view: PlanView;
};
export type PlanJob = {
    "route": {
        body: string;
    };
} | {
    "command": {
        session: string;
        input: string;
        isLongForm: boolean;
    };
} | {
    "tool": {
        session: string;
        caller: string;
        name: string;
        arguments: string;
    };
} | {
    "ended": {
        session: string;
        cancelled: boolean;
        isHeadless: boolean;
    };
} | {
    "subagentIdle": {
        session: string;
        parent: string;
        isHeadless: boolean;
    };
} | {
    "folderMissing": {
        folder: string;
    };
} | "tidyUp";
/**
 * A body of `POST /api/task-control` that has `plan` in place of `action`.
 */
export type PlanRequest = {
    lang?: Lang;
    plan: Plan;
};
export type PlanView = null | FollowUpsView | RunView | BoardUpdate;
export type Priority = "high" | "medium" | "low";
export type ProcessState = "frozen" | "running";
/**
 * Something that only DSH knows. The host answers with `Core.reply`.
 */
export type Query = "tools" | {
    "jobOutput": {
        jobId: string;
    };
};
export type Queue = "next-step" | "next-turn";
export type Reasoning = "wait" | "stop";
export type RecoverySettings = {
    /**
     * Off also turns off everything below.
     */
    enabled: boolean;
    /**
     * 0 to 100.
     */
    maxAttempts: number;
    afterRestart: AfterRestart;
    continueCutOff: boolean;
    /**
     * 1 to 20, for each prompt.
     */
    maxContinuations: number;
    pauseOnRepetition: boolean;
};
export type Reply = {
    ok: true;
    text: string;
} | {
    ok: false;
    error: string;
    /**
     * Held or interrupted calls need a choice.
     */
    needConfirmation?: boolean;
};
export type ResumeOptions = {
    /**
     * Alone, means `choice: 'rerun'`.
     */
    confirm?: boolean;
    /**
     * For every call that has no choice yet, and that `choices` does not name.
     */
    choice?: Choice;
    /**
     * The `key` of each call that the user has seen. If given, `choice` covers no other.
     */
    seen?: Array<string>;
    /**
     * By a call's `callId`, or by its `key` where two subagents use the same id.
     */
    choices?: {
        [key in string]: Choice;
    };
    /**
     * Runs one call or one model step, then pauses again.
     */
    step?: boolean;
};
export type Retry = {
    /**
     * Counts from 1.
     */
    attempt: number;
    maxAttempts: number;
    /**
     * Null while the attempt is under way.
     */
    at: number | null;
    error: string;
};
export type RouteAnswer = {
    /**
     * Null for a poll.
     */
    reply: Reply | null;
    /**
     * Null for a poll that saw no change, and for a request that could not be read.
     */
    snapshot: Snapshot | null;
};
export type RouteRequest = {
    /**
     * The page's language, for the answer and for later command replies.
     */
    lang?: Lang;
    action: Action;
};
export type RouteTarget = "all" | {
    "sessionId": string;
};
export type RunEnding = "completed" | "stopped" | "failed";
export type RunRequest = {
    "op": "get";
    sessionId: string;
} | {
    "op": "removeWorktree";
    sessionId: string;
    /**
     * Agrees to lose the ignored folders that are too large to keep.
     */
    confirm?: boolean;
} | {
    "op": "restoreWorktree";
    sessionId: string;
};
export type RunView = {
    sessionId: string;
    /**
     * The session that it was started from.
     */
    parentId: string;
    title: string;
    /**
     * Null outside a Git repository, where it shares its parent's folder.
     */
    worktree: WorktreeView | null;
    /**
     * What the user should know about how it was started, as sentences.
     */
    notes: Array<string>;
    /**
     * From the last time that it stopped working. Null before the first.
     */
    evidence: Evidence | null;
};
export type Said = {
    "prompt": string;
} | {
    "answer": {
        text: string;
        calls: Array<string>;
    };
} | {
    "turnEnd": {
        number: number;
        endedAt: number;
        reason: string;
    };
};
export type SaidPage = {
    newestFirst: Array<Said>;
    /**
     * Names the page before this one, if there may be one.
     */
    older: number | null;
};
/**
 * By DSH's own name.
 */
export type Service = "commands" | "connection" | "jobs" | "sessionController" | "shellEnv" | "tools" | "typert";
export type SessionFacts = {
    cwd: string;
};
export type Settings = {
    defaultMode: Mode;
    safeReasoning: Reasoning;
    /**
     * The language of command replies. The page follows DSH's own.
     */
    language: Language;
    recovery: RecoverySettings;
    followUps: FollowUpSettings;
    board: BoardSettings;
    templates: Templates;
};
/**
 * Something that DSH has done at least once since the plugin started.
 */
export type Sign = {
    "called": Hook;
} | "stepLogged" | "requestLogged" | "resultLogged" | "requestFailed";
/**
 * Everything that any tab shows.
 */
export type Snapshot = {
    /**
     * `<instance>:<counter>`. Within one instance, a higher counter is newer.
     */
    version: string;
    /**
     * The host's clock, which all other times are read against.
     */
    now: number;
    /**
     * Newest task first, each followed by its subagents. A session that is not here is idle.
     */
    tasks: Array<TaskView>;
    /**
     * What of those tasks is worth a notification.
     */
    notices: Array<Notice>;
    /**
     * How many older tasks were left out.
     */
    moreTasks: number;
    /**
     * For what features outside the core keep: a number that changes when the topic does. Old topics drop out.
     */
    news: {
        [key in string]: number;
    };
    settings: Settings;
    /**
     * The dotted keys of those that are not at their defaults.
     */
    changedSettings: Array<string>;
    /**
     * Trouble with the settings, as sentences for the user.
     */
    settingsProblems: Array<string>;
};
/**
 * A call is about to start a command.
 */
export type Spawning = {
    callId: string;
    /**
     * DSH kills the command after this long.
     */
    timeoutMs: number | null;
    /**
     * How long DSH's Stop lets it clean up after TERM.
     */
    graceMs: number | null;
};
/**
 * What the host knows when the plugin starts.
 */
export type Startup = {
    /**
     * `DSH_TASK_CONTROL_STATE_DIR`
     */
    stateDir?: string;
    /**
     * `DSH_HOME`
     */
    home?: string;
    /**
     * The plugin row's `config`.
     */
    config: unknown;
    versions?: Versions;
};
export type Status = "running" | "idle" | "offline";
/**
 * A mode and a reasoning rule in one, weakest first.
 */
export type Strength = "safeWait" | "safeStop" | "freeze" | "force";
export type Suggestion = {
    /**
     * Never used twice in one turn.
     */
    id: number;
    title: string;
    prompt: string;
    /**
     * The model's wish for the branch's name.
     */
    branch: string;
    /**
     * Set once it has been started.
     */
    run: string | null;
};
export type SuggestionMode = "fork" | "digest";
export type Suggestions = {
    turn: number;
    tasks: Array<Suggestion>;
};
/**
 * A folder that a task, or one of its subagents, works in.
 */
export type TaskFolder = {
    task: string;
    folder: string;
};
export type TaskState = {
    status: Status;
    paused: boolean;
    forced: boolean;
    /**
     * The latest interrupted call.
     */
    interruptedTool: ToolCall | null;
    /**
     * The held calls.
     */
    deferredTools: Array<ToolCall> | null;
    /**
     * The content of the prompt that started the paused task.
     */
    resumeContent: unknown[] | null;
    sessionId: string;
    /**
     * Set for a subagent.
     */
    parentId: string | null;
    /**
     * The start of the prompt. Empty when it is not known.
     */
    title: string;
    phase: Phase;
    can: Abilities;
    /**
     * Set while pausing or paused.
     */
    pause: PauseView | null;
    /**
     * What keeps the phase at `pausing`, or at `running` after a cancel.
     */
    waitingFor: Array<Awaited>;
    /**
     * The held and interrupted calls that are run or skipped by choice.
     */
    calls: Array<PendingCall>;
    /**
     * What the user answered during the pause. It takes effect on resume.
     */
    answers: Array<AnsweredCall>;
    /**
     * The paused task has an open question or approval.
     */
    awaitsUser: boolean;
    /**
     * Messages that the pause keeps waiting.
     */
    waitingMessages: number;
    /**
     * Calls that a freeze has suspended. Resume carries them on with no choice.
     */
    frozenCalls: Array<FrozenCall>;
    /**
     * Background jobs that have not ended. Only a freeze suspends them.
     */
    jobs: Array<Job>;
    /**
     * The ten newest that have ended.
     */
    finishedJobs: Array<Job>;
    /**
     * Shared servers that the task started, and processes in doubt. A pause or a cancel does not touch them.
     */
    leftAlone: Array<LeftAlone>;
    /**
     * What is left of the task's budgets, and its breakpoints. Null for a subagent, and when there are none.
     */
    limits: Limits | null;
    /**
     * A failed model request that the plugin retries. Resume retries it now.
     */
    retry: Retry | null;
    /**
     * When such a retry last succeeded, or the task last carried on by itself after a restart.
     */
    recoveredAt: number | null;
    /**
     * What the last cancel killed and left, until the next turn or a dismissal.
     */
    cancelled: CancelReport | null;
    /**
     * Why the last turn failed, until the next turn or a dismissal.
     */
    failure: string | null;
    /**
     * Trouble with this task's stored state, as sentences for the user.
     */
    problems: Array<string>;
};
/**
 * One session with everything below it. A subagent has a view of its own.
 */
export type TaskView = {
    sessionId: string;
    /**
     * Set for a subagent.
     */
    parentId: string | null;
    /**
     * The start of the prompt. Empty when it is not known.
     */
    title: string;
    phase: Phase;
    can: Abilities;
    /**
     * Set while pausing or paused.
     */
    pause: PauseView | null;
    /**
     * What keeps the phase at `pausing`, or at `running` after a cancel.
     */
    waitingFor: Array<Awaited>;
    /**
     * The held and interrupted calls that are run or skipped by choice.
     */
    calls: Array<PendingCall>;
    /**
     * What the user answered during the pause. It takes effect on resume.
     */
    answers: Array<AnsweredCall>;
    /**
     * The paused task has an open question or approval.
     */
    awaitsUser: boolean;
    /**
     * Messages that the pause keeps waiting.
     */
    waitingMessages: number;
    /**
     * Calls that a freeze has suspended. Resume carries them on with no choice.
     */
    frozenCalls: Array<FrozenCall>;
    /**
     * Background jobs that have not ended. Only a freeze suspends them.
     */
    jobs: Array<Job>;
    /**
     * The ten newest that have ended.
     */
    finishedJobs: Array<Job>;
    /**
     * Shared servers that the task started, and processes in doubt. A pause or a cancel does not touch them.
     */
    leftAlone: Array<LeftAlone>;
    /**
     * What is left of the task's budgets, and its breakpoints. Null for a subagent, and when there are none.
     */
    limits: Limits | null;
    /**
     * A failed model request that the plugin retries. Resume retries it now.
     */
    retry: Retry | null;
    /**
     * When such a retry last succeeded, or the task last carried on by itself after a restart.
     */
    recoveredAt: number | null;
    /**
     * What the last cancel killed and left, until the next turn or a dismissal.
     */
    cancelled: CancelReport | null;
    /**
     * Why the last turn failed, until the next turn or a dismissal.
     */
    failure: string | null;
    /**
     * Trouble with this task's stored state, as sentences for the user.
     */
    problems: Array<string>;
};
/**
 * How each message begins. The facts (which calls, which job) always follow, so no edit can hide them.
 */
export type Templates = {
    resumedAfterRestart: string;
    redirectedAfterRestart: string;
    skipped: string;
    skippedForMessage: string;
    jobKilled: string;
    cutOff: string;
    /**
     * Goes with the prompt of a task that was started from a suggestion or a card.
     */
    taskContext: string;
    /**
     * The instructions of the call that suggests next tasks.
     */
    suggestTasks: string;
};
export type TimerBlock = "call" | "cause" | "archived";
/**
 * What the provider reported for one answer.
 */
export type Tokens = {
    input: number;
    cacheWrite: number;
    output: number;
};
export type ToolCall = {
    name: string;
    /**
     * JSON text, as the model wrote it.
     */
    arguments: string;
    callId: string;
};
export type Verdict = {
    "kind": "pass";
} | {
    "kind": "report";
} | {
    "kind": "skip";
    reason: string;
} | {
    "kind": "rerun";
} | {
    "kind": "redirect";
    messageId: string;
};
/**
 * Only ever shown.
 */
export type Versions = {
    dsh?: string;
    node?: string;
};
export type WorkspaceChoice = {
    id: string;
    title: string;
};
export type WorktreeView = {
    path: string;
    branch: string;
    removed: boolean;
    /**
     * Until when a removed one can be restored.
     */
    keptUntil: number | null;
    /**
     * The ignored folders for which its last removal was refused. `confirm` removes it without them.
     */
    largeFolders: Array<string>;
};
