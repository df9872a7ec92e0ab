import type { Breakpoint } from "./Breakpoint.ts";
import type { Strength } from "./Strength.ts";
export type Limits = {
    steps: number | null;
    tokens: number | null;
    until: number | null;
    /**
     * How the task is paused when a budget is used up.
     */
    strength: Strength;
    breakpoints: Array<Breakpoint>;
};
