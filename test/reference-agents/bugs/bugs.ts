import { MODEL_BUGS } from "./model-bugs.ts";
import { PERMISSION_BUGS } from "./permission-bugs.ts";
import { VISIBILITY_BUGS } from "./visibility-bugs.ts";

/** Optional in each bug: its `fixture` (refund_desk), the `gate` that must find it (B01), and its `modes` (all). */
export const BUGS = { ...PERMISSION_BUGS, ...MODEL_BUGS, ...VISIBILITY_BUGS };
