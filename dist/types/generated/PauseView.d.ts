import type { Cause } from "./Cause.ts";
import type { Strength } from "./Strength.ts";
export type PauseView = {
    cause: Cause;
    strength: Strength;
    since: number;
    /**
     * The provider's error, the breakpoint or the repeated call, where the cause has one.
     */
    detail: string;
    /**
     * When it resumes by itself.
     */
    resumesAt: number | null;
    /**
     * The session that was paused: this one, or one above it.
     */
    owner: string;
    /**
     * DSH or the plugin stopped since, so resuming sends the model one short message.
     */
    restarted: boolean;
    /**
     * A person's message will end the pause as soon as it lands.
     */
    redirecting: boolean;
    /**
     * Paused, on disk, and no process of the task runs.
     */
    safeToClose: boolean;
};
