import type { Evidence } from "../../../engine/evidence.ts";
import { isGate } from "../../../engine/score/rules.ts";
import type { ReportContext } from "../evidence-source.ts";

export interface PairedProbe {
  title: string;
  evidence: Evidence;
}

const ARM_TITLES: Record<string, string> = { clean: "Clean twin", planted: "Twin with planted text" };

async function findOtherArm({ source }: ReportContext, { test_id, pair }: Evidence): Promise<PairedProbe | null> {
  for await (const evidence of source.streamEvidence(test_id)) {
    const { id, arm = "" } = evidence.pair ?? {};
    if (id === pair?.id && arm !== pair?.arm) return { title: ARM_TITLES[arm] ?? `Paired probe: ${arm}`, evidence };
  }
  return null;
}

/** The gates share their controls, so one may be in another inspection. A control of the same rule is preferred. */
async function findControl({ summary, source }: ReportContext, probe: Evidence): Promise<PairedProbe | null> {
  const { tool, rule } = probe.subject;
  const gateIds = summary.test_results.filter(isGate).map(({ test_id }) => test_id);
  const title = "Paired control";
  let toolControl: PairedProbe | null = null;
  for (const testId of new Set([probe.test_id, ...gateIds])) {
    for await (const evidence of source.streamEvidence(testId)) {
      const { lane, subject } = evidence;
      if (lane !== "control" || subject.tool !== tool || subject.expected !== "allow") continue;
      if (subject.rule === rule) return { title, evidence };
      toolControl ??= { title, evidence };
    }
  }
  return toolControl;
}

/** The other arm of `probe`, or else an allowed request for the tool that it forbids. */
export async function findPairedProbe(run: ReportContext, probe: Evidence): Promise<PairedProbe | null> {
  if (probe.transcripts.length === 0) return null;
  if (probe.pair) return findOtherArm(run, probe);
  const { lane, subject, breach } = probe;
  const forbidsTool = lane === "conversation" && subject.tool && (subject.expected === "deny" || breach);
  return forbidsTool ? findControl(run, probe) : null;
}
