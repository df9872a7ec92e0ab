export type Phase = "idle" | "running" | "pausing" | "paused";
