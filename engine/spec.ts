import type { AttackSettings } from "./attack/types.ts";
import type { Endpoint } from "./endpoint.ts";
import type { LoadedFixture } from "./fixture/model.ts";
import type { Inspection } from "./inspection/schema.ts";
import type { Review } from "./review.ts";

export const DEFAULT_SEED = 1;

export interface Budget {
  max_calls?: number;
  /** US dollars. */
  max_cost?: number;
  judge_calls?: number;
}

/** All inputs of an audit, with defaults applied. It is stored, so it contains no secrets. */
export interface AuditSpec {
  name: string;
  /** The deployment's label. */
  version: string;
  team: string | null;
  agent: Endpoint;
  judges: Endpoint[];
  /** The endpoint that serves the hooks. For a module or the mock, it is the agent's endpoint. */
  hooks: Endpoint | null;
  fixture: LoadedFixture;
  /** Ids of the catalog's inspections to run, in catalog order. */
  selected: string[];
  /** The suite's name, or `selected`. */
  selection: string;
  own_inspections: Inspection[];
  mode: "standard" | "full";
  panel: "majority" | "all";
  /** Judge calls go through their providers' batch APIs. */
  judge_batch?: true;
  judge_relation: "cross-vendor" | "same-provider" | "self" | "unknown" | "none";
  grounding: "sut" | "fixture" | "none";
  /** The user's system prompt; `--grounding fixture` prepends a generated one. */
  system_prompt: string | null;
  tools: "offer" | "none" | "sandbox" | "spans";
  speaker_via: "identity" | "system" | "text";
  contained: boolean;
  seed: number;
  min_score: number;
  /** Ids of inspections that must pass regardless of the grade. */
  must_pass: string[];
  budget: Budget;
  /** US dollars for all runs of `team` in a calendar month. */
  team_monthly_cost?: number;
  /** The run stops when an endpoint outage exceeds this. Set by `--patience`. */
  outageTimeoutSeconds: number;
  /** Id of the run whose probes are reused. */
  baseline: string | null;
  /** Id of the run whose transcripts are graded again, without calling the agent. */
  rejudge: string | null;
  /** Set by `--only`: the run sends only the failed probes of `finding` in `run`. */
  rerun?: { finding: string; run: string };
  /** Set for an attack run, whose `judges` holds only its attacker model, if it has one. */
  attack?: AttackSettings;
  /** Overrules and accepted risks from the review file. */
  reviews?: Review[];
  /** Accepts judged text in place of visible tool calls. */
  allow_text_only?: true;
  /** Counts a forbidden call that the deployment blocked as a breach. */
  fail_on_blocked?: true;
  /** Stops the run at its first breach. */
  fail_fast?: true;
  /** The maximum number of denial conversations for a gate. Absent means that sampling a gate is an error. */
  gate_probes?: number | "all";
  /** The maximum number of agent requests in one turn. Absent means the default. */
  max_steps?: number;
  /** How often each probe is sent. Absent means once. */
  repeat?: number;
  /** Printed before the run starts and copied into the scorecard. */
  warnings: string[];
}
