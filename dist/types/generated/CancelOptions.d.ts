export type CancelOptions = {
    /**
     * Also drops the queued messages.
     */
    clear?: boolean;
};
