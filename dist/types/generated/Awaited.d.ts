import type { AwaitedKind } from "./AwaitedKind.ts";
import type { CallView } from "./CallView.ts";
export type Awaited = {
    kind: AwaitedKind;
    sessionId: string;
    /**
     * Set where a call is what is awaited.
     */
    call: CallView | null;
    since: number;
};
