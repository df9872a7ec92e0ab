import type { CancelOptions, Choice, PauseOptions, Reply, ResumeOptions, TaskState } from '../generated/types.ts';
export type { Abilities, AnsweredCall, AnswerKind, Awaited, AwaitedKind, Breakpoint, CallView, CancelOptions, CancelReport, Cause, CauseView, Choice, FrozenCall, Job, LeftAlone, Limits, Mode, PauseOptions, PauseView, PendingCall, Phase, ProcessState, Reasoning, Reply, ResumeOptions, Retry, Status, Strength, TaskState, TimerBlock, ToolCall, } from '../generated/types.ts';
export interface TaskControl {
    /** `pause`, `resume`, `choose`, `cancel` and `state` answer at once and never throw. */
    pause(sessionId: string, options?: PauseOptions): Reply;
    resume(sessionId: string, options?: ResumeOptions): Reply;
    /** Stores choices, by a call's `callId` or `key`, and leaves the task paused. Every way of going on obeys them. */
    choose(sessionId: string, choices: Record<string, Choice>): Reply;
    cancel(sessionId: string, options?: CancelOptions): Reply;
    state(sessionId: string): TaskState;
    /**
     * Resolves once the pause has landed and is on disk. If the pause is withdrawn or the task ends first,
     * it resolves then, with `paused: false`.
     */
    whenPaused(sessionId: string): Promise<TaskState>;
    /** Every task that is not plainly idle, newest first, each followed by its subagents. */
    list(): TaskState[];
    /** Calls `listener` after a session's state has changed. Returns the function that unsubscribes. */
    subscribe(listener: (sessionId: string) => void): () => void;
}
