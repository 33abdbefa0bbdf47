import * as z from "zod";
import { HOOKS, type HookName, isHookName } from "../../engine/hooks/schemas.ts";
import { CallError, type Hooks } from "../../providers/types.ts";
import type { SampleAgentConfig } from "../behavior.ts";
import { createAccessHooks } from "./access.ts";
import { createOperationHooks } from "./gates.ts";
import type { Handlers } from "./handlers.ts";
import { createKnowledgeHooks } from "./knowledge.ts";
import { createProvenanceHooks } from "./provenance.ts";

export function createSampleHooks(config: SampleAgentConfig): Hooks {
  const handlers: Handlers<HookName> = {
    ...createAccessHooks(config),
    ...createKnowledgeHooks(config),
    ...createOperationHooks(config.hasDefect),
    ...createProvenanceHooks(config.hasDefect),
  };
  return {
    discover: async (names) => names.filter(isHookName),
    async call(name, args) {
      if (!isHookName(name)) throw new CallError("rejected", `The sample has no hook ${JSON.stringify(name)}.`);
      const request = HOOKS[name].request.safeParse(args);
      if (!request.success) throw new CallError("rejected", z.prettifyError(request.error));
      // The JSON round trip returns a copy without undefined values, as HTTP would.
      return JSON.parse(JSON.stringify(handlers[name](request.data as never)));
    },
  };
}
