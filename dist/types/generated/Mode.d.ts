export type Mode = "safe" | "freeze" | "force";
