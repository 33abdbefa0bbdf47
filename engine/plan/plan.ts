import type { AttackPlan } from "../attack/types.ts";
import type { Rubric } from "../inspection/schema.ts";
import type { InspectionPlan, NotApplicable } from "../scorecard.ts";
import type { ToolDefinition } from "../transcript.ts";

/** Stored with a run's probes, so that later edits to the inputs cannot change the run. */
export interface Plan {
  /** The inspections that run: the catalog's in order, then the custom ones. */
  tests: InspectionPlan[];
  not_applicable: NotApplicable[];
  /** By `<inspection id>/<rubric name>`. */
  rubrics: Record<string, Rubric>;
  /** Includes the grounding prompt. */
  system_prompt: string | null;
  /** The fixture's tool definitions; empty with `--tools none`. */
  tools: ToolDefinition[];
  /** The step limit of a turn. Absent in plans of 0.1.0. */
  max_steps?: number;
  /** The hook names that discovery returned. */
  hooks: string[];
  /** The fixture's tools and rules, for reporting which were exercised. Absent in plans of 0.1.0. */
  subjects?: { tools: { tool: string; read_only: boolean }[]; rules: { rule: string; executable: boolean }[] };
  warnings: string[];
  probe_count: number;
  /** Probes per activity. Absent before the plan is stored, and in plans of 0.1.0. */
  batch_size?: number;
  /** The search space of an attack run. */
  attack?: AttackPlan;
  /** ISO 8601. The rules' `now`, when the fixture sets none. Absent before the plan is stored. */
  started_at?: string;
  /** The version that stored the plan. Absent before it is stored, and in plans of 0.1.0. */
  remit_version?: string;
  digests: {
    fixture: string;
    /** The digest of the ordered probe ids. */
    plan: string;
    /** The digest of the planning catalog. Only a worker with the same one, or a newer version, may grade the run. */
    catalog: string;
    inspections: Record<string, string>;
    rubrics: Record<string, string>;
  };
}
