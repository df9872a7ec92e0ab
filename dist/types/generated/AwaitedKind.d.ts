export type AwaitedKind = "model" | "host" | "call" | "program" | "killedCall" | "freezing" | "unfreezable" | "externalSubagent";
