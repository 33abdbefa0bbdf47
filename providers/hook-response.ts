import { HOOKS, isHookName } from "../engine/hooks/schemas.ts";
import { parseWithSchema } from "./json.ts";

export async function validateHookResponse(name: string, callHook: () => Promise<unknown>): Promise<unknown> {
  if (!isHookName(name)) throw new Error(`There is no hook called ${name}.`);
  return parseWithSchema<unknown>(HOOKS[name].response, await callHook(), `what ${name} must return`);
}
