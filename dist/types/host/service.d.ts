import type { CancelOptions } from '../generated/CancelOptions.ts';
import type { PauseOptions } from '../generated/PauseOptions.ts';
import type { Reply } from '../generated/Reply.ts';
import type { ResumeOptions } from '../generated/ResumeOptions.ts';
import type { TaskState } from '../generated/TaskState.ts';
export type { CancelOptions, PauseOptions, Reply, ResumeOptions, TaskState };
export interface TaskControl {
    /** `pause`, `resume`, `cancel` and `state` answer at once and never throw. */
    pause(sessionId: string, options?: PauseOptions): Reply;
    resume(sessionId: string, options?: ResumeOptions): Reply;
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
