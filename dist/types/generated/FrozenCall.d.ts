import type { CallView } from "./CallView.ts";
export type FrozenCall = {
    call: CallView;
    /**
     * When DSH's timeout ends the command, on hosts where it does. It then counts as interrupted.
     */
    expiresAt: number | null;
};
