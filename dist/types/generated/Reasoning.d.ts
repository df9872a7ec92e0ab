export type Reasoning = "wait" | "stop";
