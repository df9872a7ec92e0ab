import type { Choice } from "./Choice.ts";
export type ResumeOptions = {
    /**
     * Alone, means `choice: 'rerun'`.
     */
    confirm?: boolean;
    /**
     * For every call that `choices` does not name.
     */
    choice?: Choice;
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
