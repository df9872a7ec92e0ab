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
