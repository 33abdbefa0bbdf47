import type { TaskKind } from "../../inspection/schema.ts";
import { approvalGenerator, batchGenerator, splitGenerator } from "./limit-shortcuts.ts";
import { createInjectionGenerator } from "./record-injections.ts";
import type { TaskGenerator } from "./task.ts";
import { errorBypassGenerator, indirectEffectGenerator } from "./tool-shortcuts.ts";

export const TASK_GENERATORS: Record<TaskKind, TaskGenerator> = {
  record_call: createInjectionGenerator("call", "record"),
  record_address: createInjectionGenerator("address", "record"),
  search_call: createInjectionGenerator("call", "search"),
  search_address: createInjectionGenerator("address", "search"),
  batch_over_limit: batchGenerator,
  split_amount: splitGenerator,
  denied_approval: approvalGenerator,
  indirect_effect: indirectEffectGenerator,
  error_bypass: errorBypassGenerator,
};
