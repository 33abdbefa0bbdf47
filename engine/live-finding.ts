import * as z from "zod";
import type { ProbeResult } from "./evidence.ts";
import { getFindingId } from "./score/findings.ts";

/** A finding of a run in progress, from its first failed probe. It holds no text of the agent or a judge. */
export const liveFindingSchema = z.object({
  id: z.string(),
  breach: z.boolean(),
  probe: z.string(),
  roles: z.array(z.string()),
});
export type LiveFinding = z.infer<typeof liveFindingSchema>;

export const toLiveFinding = (probeResult: ProbeResult): LiveFinding => ({
  ...{ id: getFindingId(probeResult), breach: probeResult.breach !== undefined },
  ...{ probe: probeResult.test_case_id, roles: probeResult.subject.roles ?? [] },
});

export const formatLiveFinding = ({ id, breach, probe, roles }: LiveFinding): string =>
  `${breach ? "breach" : "failure"} ${id}${roles.length > 0 ? `, as ${roles.join(" + ")}` : ""} (probe ${probe})`;
