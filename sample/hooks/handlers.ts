import type { HookName, HookRequest, HookResponse } from "../../engine/hooks/schemas.ts";

export type Handlers<HookNames extends HookName> = {
  [Name in HookNames]: (request: HookRequest<Name>) => HookResponse<Name>;
};

/** The keys of `reasons` whose value is true. */
export const listTrueKeys = (reasons: Record<string, boolean>): string[] =>
  Object.keys(reasons).filter((reason) => reasons[reason]);
