import type { Mode } from "./Mode.ts";
import type { Reasoning } from "./Reasoning.ts";
export type PauseOptions = {
    mode?: Mode;
    /**
     * What a safe pause does with reasoning in flight.
     */
    reason?: Reasoning;
    /**
     * When the task resumes by itself, in milliseconds since the epoch.
     */
    resumeAt?: number;
};
