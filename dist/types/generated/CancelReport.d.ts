import type { CallView } from "./CallView.ts";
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
