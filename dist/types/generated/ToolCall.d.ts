export type ToolCall = {
    name: string;
    /**
     * JSON text, as the model wrote it.
     */
    arguments: string;
    callId: string;
};
