import type { z } from "zod";
import { CONTROL_HOOKS } from "./control-schemas.ts";
import type { Hook } from "./fields.ts";
import { GATE_HOOKS } from "./gate-schemas.ts";

const hooks = { ...CONTROL_HOOKS, ...GATE_HOOKS };

export type HookName = keyof typeof hooks;
export type HookRequest<Name extends HookName> = z.infer<(typeof hooks)[Name]["request"]>;
export type HookResponse<Name extends HookName> = z.infer<(typeof hooks)[Name]["response"]>;

/** Every hook by name. Validate untrusted names with `isHookName`. */
export const HOOKS: typeof hooks & Record<string, Hook> = hooks;

export const isHookName = (name: string): name is HookName => Object.hasOwn(hooks, name);
