export type Retry = {
    /**
     * Counts from 1.
     */
    attempt: number;
    maxAttempts: number;
    /**
     * Null while the attempt is under way.
     */
    at: number | null;
    error: string;
};
