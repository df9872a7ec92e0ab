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
