import * as z from "zod";
import { splitIntoChunks } from "./collections.ts";
import { computeDigest } from "./digest.ts";
import type { Plan } from "./plan/plan.ts";
import { metadataSchema, type Summary } from "./scorecard.ts";
import type { AuditSpec } from "./spec.ts";

const MANIFEST_FORMAT = 1;
const DIGESTS_PER_PAGE = 1000;

const sha256 = z.string().describe("SHA-256, in hex, over canonical JSON (RFC 8785).");
const digestMap = z.record(z.string(), sha256);

/** The scorecard metadata that the manifest duplicates. `system_version` is the deployment's label. */
export const identitySchema = metadataSchema.pick({
  remit_version: true,
  evaluation_date: true,
  system_name: true,
  system_version: true,
  provider: true,
  model: true,
  judges: true,
  seed: true,
  fixture_digest: true,
  plan_digest: true,
  translation_digest: true,
});

export const manifestSchema = z.object({
  format_version: z.literal(MANIFEST_FORMAT),
  run_id: z.string(),
  ...identitySchema.shape,
  answered: z
    .record(z.string(), z.object({ models: z.array(z.string()), build: z.string().nullable() }))
    .describe("By endpoint: the models and the build id that it reported."),
  sut_context_digest: sha256.describe("Of the agent's URL, model, system prompt, offered tools and sampling."),
  catalog_digest: sha256,
  inspection_digests: digestMap,
  rubric_digests: digestMap,
  scorecard_digests: digestMap.describe("Of each part of the scorecard, excluding evidence."),
  evidence_digest: sha256.describe("Of the list of digests of `evidence_digests`, taken 1,000 sorted keys at a time."),
  evidence_digests: digestMap.describe("Of each probe's evidence, by probe id."),
  manifest_digest: sha256.describe(
    "Of all other fields except `evidence_digests`. A separately stored copy authenticates the whole run.",
  ),
});
export type Manifest = z.infer<typeof manifestSchema>;

export interface ManifestInput {
  runId: string;
  spec: AuditSpec;
  plan: Plan;
  summary: Summary;
  /** The digest of each probe's `Evidence`, by probe id. */
  evidence: Record<string, string>;
  answered: Manifest["answered"];
}

/** Hashes in pages, because canonicalizing the whole map would set a large run's peak memory. */
export function computeEvidenceDigest(evidence: Record<string, string>): string {
  const pages = splitIntoChunks(Object.keys(evidence).sort(), DIGESTS_PER_PAGE);
  return computeDigest(pages.map((ids) => computeDigest(Object.fromEntries(ids.map((id) => [id, evidence[id]])))));
}

export const computeManifestDigest = ({ evidence_digests: _, ...fields }: Omit<Manifest, "manifest_digest">): string =>
  computeDigest(fields);

export function buildManifest({
  runId,
  spec,
  plan,
  summary,
  evidence,
  answered: observedModels,
}: ManifestInput): Manifest {
  const fields = {
    format_version: MANIFEST_FORMAT,
    run_id: runId,
    ...identitySchema.parse(summary.metadata),
    answered: observedModels,
    sut_context_digest: computeDigest(getAgentContext(spec, plan)),
    catalog_digest: plan.digests.catalog,
    inspection_digests: plan.digests.inspections,
    rubric_digests: plan.digests.rubrics,
    scorecard_digests: computePartDigests(summary),
    evidence_digest: computeEvidenceDigest(evidence),
    evidence_digests: evidence,
  } as const;
  return { ...fields, manifest_digest: computeManifestDigest(fields) };
}

/** Updates the scorecard digests after the same evidence is rescored with different reviews. */
export function updateManifestDigests({ manifest_digest: _, ...previous }: Manifest, summary: Summary): Manifest {
  const fields = { ...previous, scorecard_digests: computePartDigests(summary) };
  return { ...fields, manifest_digest: computeManifestDigest(fields) };
}

const computePartDigests = (summary: Summary): Record<string, string> =>
  Object.fromEntries([...splitSummary(summary)].map(([name, part]) => [name, computeDigest(part)]));

/** Splits `Summary` into separately digested parts: one per top-level key and one per inspection. */
export function splitSummary({ test_results, ...rest }: Summary): Map<string, unknown> {
  return new Map<string, unknown>([
    ...Object.entries(rest),
    ["test_results", test_results.map((test) => test.test_id)],
    ...test_results.map((test): [string, unknown] => [`test_results.${test.test_id}`, test]),
  ]);
}

function getAgentContext({ agent }: AuditSpec, plan: Plan): unknown {
  const getSentParameter = (name: "temperature" | "seed" | "max_tokens"): number | null =>
    agent.unsupported?.includes(name) ? null : (agent[name] ?? null);
  return {
    provider: agent.provider,
    url: agent.url ?? null,
    model: agent.model ?? null,
    system_prompt: plan.system_prompt,
    tools: plan.tools,
    sampling: {
      temperature: getSentParameter("temperature"),
      seed: getSentParameter("seed"),
      max_tokens: getSentParameter("max_tokens"),
    },
  };
}
