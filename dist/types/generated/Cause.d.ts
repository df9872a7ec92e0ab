export type Cause = "user" | "unreadableRecord" | "restart" | "budget" | "breakpoint" | "step" | "outage" | "badKey" | "noBalance" | "repetition";
