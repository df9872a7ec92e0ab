export type Job = {
    frozen: boolean;
    canFreeze: boolean;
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
