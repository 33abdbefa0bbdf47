import type { LoadedConfig } from "../../config/config.ts";
import type { Context } from "../../config/options.ts";
import { getOwnEntry } from "../../engine/config.ts";
import { computeDigest } from "../../engine/digest.ts";
import type { Endpoint } from "../../engine/endpoint.ts";
import { UserError } from "../../engine/errors.ts";
import type { AuditSpec } from "../../engine/spec.ts";
import { DEFAULT_POOL, parseUserInput, submissionSchema } from "../../engine/submission.ts";
import { omitQueryValues } from "../../providers/query-values.ts";
import { withResolvedBaseline } from "../../runner/baseline.ts";
import type { RunnerDependencies } from "../../runner/dependencies.ts";
import { withSubmittedRerun } from "../../runner/rerun.ts";
import { resolveBaseline } from "../../store/baselines.ts";
import { getRunDocument } from "../../store/documents.ts";
import type { Store } from "../../store/store.ts";
import { freezeSpec } from "../../store/submissions.ts";
import { resolveSubmission } from "./resolve.ts";

/** Where a worker finds its credentials, which may differ between workers. */
export const CREDENTIAL_FIELDS = [
  ...["api_key_env", "api_key_file", "auth_method", "extra_headers_env"],
  ...["oauth", "token_command", "aws", "ca_file"],
];

/** Connection, credential and billing fields, which may change during a run. All other fields affect responses. */
const MUTABLE_ENDPOINT_FIELDS = new Set<string>([
  ...["limits", "timeout", "price", "max_reply_bytes", "fallback_models"],
  ...CREDENTIAL_FIELDS,
]);

function listChangedFields(frozen: Endpoint, current: Endpoint): string[] {
  // A run of 0.1.0 has its query values in `url` and `id`, where `current` has references.
  const toFieldMap = (endpoint: Endpoint): Map<string, unknown> =>
    new Map(
      Object.entries({ ...endpoint, url: omitQueryValues(endpoint.url ?? ""), id: omitQueryValues(endpoint.id) }),
    );
  const [frozenFields, currentFields] = [toFieldMap(frozen), toFieldMap(current)];
  return [...new Set([...frozenFields.keys(), ...currentFields.keys()])].filter(
    (field) =>
      !MUTABLE_ENDPOINT_FIELDS.has(field) &&
      computeDigest(frozenFields.get(field)) !== computeDigest(currentFields.get(field)),
  );
}

function listSpecDifferences(frozen: AuditSpec, current: AuditSpec): string[] {
  const listEndpoints = (spec: AuditSpec): Endpoint[] => [
    spec.agent,
    ...spec.judges,
    ...(spec.hooks ? [spec.hooks] : []),
  ];
  if (frozen.judges.length !== current.judges.length) return ["the number of judges"];
  if (!frozen.hooks !== !current.hooks) return ["the hooks"];
  if (frozen.contained && !current.contained) return ["whether the agent is contained"];
  return listEndpoints(current).flatMap((endpoint, index) =>
    listChangedFields(listEndpoints(frozen)[index] as Endpoint, endpoint).map(
      (field) => `the ${field} of ${endpoint.name}`,
    ),
  );
}

/** `frozen` with the credentials, limits and budgets of `current`. Throws if their endpoints may respond differently. */
export function applyCurrentConfig(frozen: AuditSpec, current: AuditSpec): AuditSpec {
  const changedFields = listSpecDifferences(frozen, current);
  if (changedFields.length > 0) {
    throw new UserError(
      `The config differs from the one that this run began with, in ${changedFields.join(", ")}. ` +
        "Restore the earlier config and resume, or start a new run.",
    );
  }
  const { agent, judges, hooks, budget, team_monthly_cost, outageTimeoutSeconds } = current;
  return { ...frozen, agent, judges, hooks, budget, team_monthly_cost, outageTimeoutSeconds };
}

/**
 * Resolves a run's submission against this worker's config. The first admission freezes the probes and the scoring
 * settings. Endpoints, keys and limits always come from this worker's config, never from the store.
 */
export function createAdmitFunction(
  store: Store,
  context: Context & { config: LoadedConfig },
  pool: string,
): RunnerDependencies["admit"] {
  return async (runId) => {
    const storedSubmission = await getRunDocument(store, runId, "submission");
    if (!storedSubmission) throw new UserError(`Run ${runId} was not submitted to the fleet, so no worker runs it.`);
    const submission = parseUserInput(submissionSchema, storedSubmission);
    const agent = getOwnEntry(context.config.config.agents, submission.agent);
    if (!agent || (agent.pool ?? DEFAULT_POOL) !== pool)
      throw new UserError(`A worker of the pool ${pool} has no agent ${submission.agent} in its config.`);
    const budgets = { ...submission.budgets, ...(await getRunDocument(store, runId, "budgets")) };
    const { spec: current, secrets } = resolveSubmission(submission, budgets, context);

    const buildInitialSpec = async (): Promise<AuditSpec> => {
      const baseline = await resolveBaseline(store, submission, current);
      return withResolvedBaseline(store, await withSubmittedRerun(store, { ...current, baseline }, submission));
    };
    const frozen = await freezeSpec(
      store,
      runId,
      (await getRunDocument(store, runId, "spec")) ?? (await buildInitialSpec()),
    );
    return { spec: applyCurrentConfig(frozen, current), secrets };
  };
}
