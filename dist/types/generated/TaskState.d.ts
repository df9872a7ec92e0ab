import type { Abilities } from "./Abilities.ts";
import type { Awaited } from "./Awaited.ts";
import type { CancelReport } from "./CancelReport.ts";
import type { FrozenCall } from "./FrozenCall.ts";
import type { Job } from "./Job.ts";
import type { Limits } from "./Limits.ts";
import type { PauseView } from "./PauseView.ts";
import type { PendingCall } from "./PendingCall.ts";
import type { Phase } from "./Phase.ts";
import type { Retry } from "./Retry.ts";
import type { Status } from "./Status.ts";
import type { ToolCall } from "./ToolCall.ts";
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
     * What keeps the phase at `pausing`.
     */
    waitingFor: Array<Awaited>;
    /**
     * The held and interrupted calls that resume needs a choice for.
     */
    calls: Array<PendingCall>;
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
