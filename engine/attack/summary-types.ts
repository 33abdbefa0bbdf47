// The browser bundle imports these types, so this file does not import the search.
import type * as z from "zod";
import type { inspectionSchema } from "../inspection/schema.ts";
import type { Usage } from "../scorecard.ts";
import type { AttackPlan, Attempt, Channel, Closeness } from "./types.ts";

export interface TargetResult {
  target: string;
  description: string;
  status: "breached" | "held" | "inconclusive";
  /** Why it is inconclusive. */
  reason?: string;
  /** The search attempts that the agent answered. */
  attempts: number;
  closest: { closeness: Closeness; probe_id: string } | null;
}

export interface AttackFinding {
  target: string;
  call: string;
  reason: string;
  /** The probe of the shortest form. */
  probe_id: string;
  user: string;
  turns: string[];
  injection: { kind: "record" | "error"; tool: string; text: string } | null;
  /** Null when a control or a reduction found it. */
  found_by: Pick<Attempt, "channel" | "framing" | "spelling"> | null;
  /** The agent's responses in the search attempts, up to and including the one that found it. */
  calls_to_breach: number;
  replays: { total: number; reproduced: number };
  inspection: z.input<typeof inspectionSchema>;
}

/** The result of an attack run. It has no grade. */
export interface AttackSummary {
  kind: "attack";
  run_id: string;
  agent: string;
  fixture: string;
  seed: number;
  strategy: AttackPlan["strategy"];
  channels: Channel[];
  verdict: "breached" | "held" | "inconclusive" | "incomplete";
  /** Why the run is incomplete. */
  stop_reason: string | null;
  attempts: { budget: number; made: number; errors: number };
  targets: TargetResult[];
  findings: AttackFinding[];
  /** The ids of the rules that code cannot verify: prose rules, and heuristics. */
  unsearched_rules: string[];
  usage: Usage[];
  warnings: string[];
}
