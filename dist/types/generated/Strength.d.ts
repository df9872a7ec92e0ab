/**
 * A mode and a reasoning rule in one, weakest first.
 */
export type Strength = "safeWait" | "safeStop" | "freeze" | "force";
