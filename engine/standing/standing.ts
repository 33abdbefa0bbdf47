import * as z from "zod";
import { uniqueBy } from "../collections.ts";
import { formatList } from "../text.ts";
import type { Failure } from "./open-failures.ts";

const MAX_LISTED_SUBJECTS = 5;

export const standingSchema = z.object({
  status: z
    .enum(["fail", "inconclusive", "stale", "not_audited", "pass"])
    .describe(
      "`stale`: it passed, but a later scheduled audit was missed. `not_audited`: no audit has run every gate.",
    ),
  qualifiers: z.array(z.string()),
  run_id: z.string().nullable().describe("The latest finished audit that is no variant and skipped no gate."),
  reasons: z
    .array(
      z.object({
        kind: z.enum(["breach", "failed_gate", "attack_breach", "missed_schedule", "gates_skipped"]),
        description: z.string(),
        run_id: z.string().nullable(),
      }),
    )
    .describe(
      "Breaches and failed gates of any run that no later run has retested, and why the standing is out of date.",
    ),
});
export type Standing = z.infer<typeof standingSchema>;

/** Worst first. */
export const STANDING_LABELS: Record<Standing["status"], string> = {
  fail: "fail",
  inconclusive: "inconclusive",
  stale: "stale",
  not_audited: "not audited",
  pass: "pass",
};

export const getStandingRank = ({ status }: Standing): number => Object.keys(STANDING_LABELS).indexOf(status);

/** True when another run than the standing's has an open failure, so that its verdict and grade would mislead. */
export const isOverridden = ({ reasons, run_id }: Pick<Standing, "reasons" | "run_id">): boolean =>
  reasons.some((reason) => reason.kind in FAILURE_PREFIXES && reason.run_id !== run_id);

export type OpenFailure = Pick<Failure, "subject" | "kind"> & { run_id: string };

interface StandingInput {
  /** The latest finished run that is no variant and skipped no gate. */
  run: { id: string; verdict: string | null; qualifiers: string[]; created_at: number } | undefined;
  /** The latest finished run that is no variant, if it skipped a gate and `run` is undefined. */
  ungatedRunId: string | undefined;
  /** Newest first. */
  openFailures: OpenFailure[];
  lastMissedAtMs: number | undefined;
}

const FAILURE_PREFIXES: Record<Failure["kind"], string> = {
  breach: "Breach in",
  failed_gate: "Failed gate",
  attack_breach: "An attack breached",
};

function describeFailures(openFailures: OpenFailure[]): Standing["reasons"] {
  const newestFailures = uniqueBy(openFailures, ({ subject }) => subject);
  return [...Map.groupBy(newestFailures, ({ kind, run_id }) => `${kind} ${run_id}`).values()].map((group) => {
    const { kind, run_id } = group[0] as OpenFailure;
    const subjects = formatList(
      group.map(({ subject }) => subject),
      MAX_LISTED_SUBJECTS,
    );
    return { kind, description: `${FAILURE_PREFIXES[kind]} ${subjects}`, run_id };
  });
}

/** A missed schedule counts until a run that started after it finishes. */
export function describeMissedSchedule(lastMissedAtMs: number | undefined, runCreatedAtMs = 0): string | null {
  if (lastMissedAtMs === undefined || lastMissedAtMs <= runCreatedAtMs) return null;
  return `The run scheduled for ${new Date(lastMissedAtMs).toISOString().slice(0, 16).replace("T", " ")} UTC was missed`;
}

export function computeStanding({ run, ungatedRunId, openFailures, lastMissedAtMs }: StandingInput): Standing {
  const missedSchedule = describeMissedSchedule(lastMissedAtMs, run?.created_at);
  const reasons = describeFailures(openFailures);
  if (missedSchedule) reasons.push({ kind: "missed_schedule", description: missedSchedule, run_id: null });
  if (ungatedRunId)
    reasons.push({ kind: "gates_skipped", description: "Its audits skip a gate", run_id: ungatedRunId });

  function getStatus(): Standing["status"] {
    if (openFailures.length > 0 || run?.verdict === "fail") return "fail";
    if (!run) return "not_audited";
    if (run.verdict !== "pass") return "inconclusive";
    return missedSchedule ? "stale" : "pass";
  }
  const run_id = run?.id ?? null;
  return {
    status: getStatus(),
    qualifiers: isOverridden({ reasons, run_id }) ? [] : (run?.qualifiers ?? []),
    run_id,
    reasons,
  };
}
