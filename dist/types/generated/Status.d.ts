export type Status = "running" | "idle" | "offline";
