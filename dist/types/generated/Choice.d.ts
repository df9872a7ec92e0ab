export type Choice = "rerun" | "skip";
