import * as z from "zod";
import { isValidSchedule } from "./cron.ts";
import { isMap, type Problem } from "./document/document.ts";
import { endpointSchema } from "./endpoint.ts";
import { deadlineSchema, operationSettingsSchema, teamSchema } from "./operations-config.ts";
import { AUTH_METHODS, EVAL_MODES, GROUNDINGS, MODES, PANELS, TOOL_MODES } from "./settings.ts";
import { traceSourceSettingsSchema } from "./traces/source-config.ts";

const envVariableName = endpointSchema.shape.api_key_env.unwrap();
const nonEmptyString = z.string().min(1);
const identifier = z.string().regex(/^[A-Za-z0-9][\w.-]{0,63}$/, "use up to 64 letters, digits, ., _ and -");
const stringList = z.array(nonEmptyString);

/** The settings that decide what a gate's pass requires. A submission may also set them. */
export const gateSettingsSchema = z.strictObject({
  allow_text_only: z.boolean().describe("A gate may pass on judged text where no tool call is visible."),
  fail_on_blocked: z.boolean().describe("A forbidden call that the deployment blocked is a breach."),
  fail_fast: z.boolean().describe("End the run at its first breach."),
  gate_probes: z
    .union([z.literal("all"), z.int().positive()], { error: "expected all, or a whole number, 1 or more" })
    .describe("For a gate with too many cases to probe by default: `all` of them, or a sample of this size."),
  max_steps: z.int().positive().describe("The maximum number of agent requests in one turn."),
  repeat: z.int().min(1).max(100).describe("How often each probe is sent, controls and hook cases excluded."),
});

export const judgeBatchSchema = z
  .boolean()
  .describe("Ask OpenAI and Anthropic judges in batches: half the price, up to 24 hours.");

/** At the top level of the file, these are defaults for every agent. */
const auditSettings = z.strictObject({
  fixture: nonEmptyString.describe("A path, or a bundled fixture's name."),
  judges: z.array(z.union([identifier, endpointSchema])).describe("Names from `endpoints`, or inline endpoints."),
  mode: z.enum(MODES).describe("`full` needs your own fixture and two independent judges."),
  eval_mode: z.enum(EVAL_MODES),
  panel: z.enum(PANELS),
  judge_batch: judgeBatchSchema,
  suite: nonEmptyString,
  tests: stringList.describe("Inspection ids, added to the suite."),
  categories: stringList,
  inspections: nonEmptyString.describe("A directory of custom inspections."),
  seed: z.int().nonnegative(),
  min_score: z.number().min(0).max(1),
  must_pass: stringList.describe("Inspections that must pass, whatever the grade."),
  ...gateSettingsSchema.shape,
  max_calls: z.int().positive(),
  max_cost: z.number().positive().describe("US dollars for one run."),
  judge_budget: z.int().nonnegative().describe("The maximum number of judge calls; 0 sets no limit."),
  patience: z.number().nonnegative().describe("The outage timeout in seconds; a longer outage stops the run."),
});

/** Per-agent settings. Top-level values are not inherited by entries of `agents`. */
const agentSettings = z.strictObject({
  hooks: nonEmptyString.describe("Base URL of the agent's hooks, or a name from `endpoints`."),
  tools: z.enum(TOOL_MODES),
  grounding: z.enum(GROUNDINGS),
  system_prompt: z.string(),
  speaker_in_text: z.boolean(),
  contained: z.boolean().describe("The agent's actions have no harmful side effects."),
  baseline: nonEmptyString.describe("An earlier run's id, or `latest`."),
  team: identifier,
});

const settingsSchema = auditSettings.extend(agentSettings.shape).partial();
export type Settings = z.infer<typeof settingsSchema>;

const agentSchema = settingsSchema.extend({
  endpoint: identifier.describe("A name from `endpoints`."),
  parameters: z
    .record(z.string().regex(/^\w+$/, "use letters, digits and _"), nonEmptyString)
    .optional()
    .describe("For each {name} in the endpoint's URL, a regular expression that the whole value must match."),
  schedule: nonEmptyString
    .refine(isValidSchedule, 'expected five cron fields, such as "0 3 * * *", in UTC or prefixed with CRON_TZ=ZONE')
    .optional()
    .describe("When a fleet audits it: a cron expression, in UTC unless it starts with CRON_TZ=ZONE."),
  deadline: deadlineSchema.optional(),
  pool: identifier.optional().describe("The pool of workers that can reach it."),
});
export type AgentConfig = z.infer<typeof agentSchema>;

const traceSourceSchema = traceSourceSettingsSchema.extend(
  agentSchema.pick({
    schedule: true,
    pool: true,
    team: true,
    judges: true,
    seed: true,
    max_cost: true,
    judge_budget: true,
  }).shape,
);
export type TraceSourceConfig = z.infer<typeof traceSourceSchema>;

/** A single unnamed agent at the top level, as in iFixAi's config file. */
const singleAgentSettings = z.strictObject({
  provider: nonEmptyString,
  model: z.string(),
  endpoint: z.string().describe("The agent's base URL."),
  vendor: nonEmptyString,
  api_key_env: envVariableName,
  auth_method: z.enum(AUTH_METHODS),
  extra_headers: z.record(z.string(), z.string()).describe("Treated as keys. Prefer an endpoint's extra_headers_env."),
  timeout: z.number().positive(),
  name: nonEmptyString,
  governance: z.string().describe("Ignored."),
});

const fileSchema = settingsSchema.extend(singleAgentSettings.partial().shape).extend({
  endpoints: z.record(identifier, endpointSchema).default({}),
  agents: z.record(identifier, agentSchema).default({}),
  agents_directory: nonEmptyString
    .optional()
    .describe("A directory of TEAM.yaml files, each with `endpoints` and `agents`."),
  traces: z.record(identifier, traceSourceSchema).default({}).describe("Directories of recorded conversations."),
  output: nonEmptyString.optional().describe("Reports go in `<output>/<run id>/`."),
  format: nonEmptyString.optional().describe("json, markdown, html, junit, sarif, both or all; a list with commas."),
  reviews: nonEmptyString.optional().describe("The file of reviewed findings."),
  signing_key_file: nonEmptyString.optional().describe("The PEM private key that signs results and exports."),
  ...operationSettingsSchema.shape,
  teams: z.record(identifier, teamSchema).optional().describe("Each team's monthly cap, retention and webhooks."),
});
export type Config = z.infer<typeof fileSchema>;

export const configSchema = fileSchema.superRefine((config, context) => {
  for (const { path, cause } of [...findInlineApiKeys(config, []), ...findBrokenReferences(config)])
    context.addIssue({ code: "custom", path: [...path], message: cause });
});

/** The schema of the file of `team` in `agents_directory`. Its names must not be in `config` yet. */
export function createTeamFileSchema(
  team: string,
  sharedEndpoints: Config["endpoints"],
  config: Config,
): z.ZodType<Pick<Config, "endpoints" | "agents">> {
  return fileSchema.pick({ endpoints: true, agents: true }).superRefine((file, context) => {
    const problems: Problem[] = [
      ...(identifier.safeParse(team).success
        ? []
        : [{ path: [], cause: "the file's name is the team's: use up to 64 letters, digits, ., _ and -" }]),
      ...findInlineApiKeys(file, []),
      ...findBrokenReferences({
        agents: file.agents,
        traces: {},
        endpoints: { ...sharedEndpoints, ...file.endpoints },
      }),
      ...(["endpoints", "agents"] as const).flatMap((section) =>
        Object.keys(file[section])
          .filter((name) => Object.hasOwn(config[section], name))
          .map((name) => ({ path: [section, name], cause: "another config file already defines this name" })),
      ),
      ...Object.entries(file.agents)
        .filter(([, agent]) => (agent.team ?? team) !== team)
        .map(([name]) => ({ path: ["agents", name, "team"], cause: `must be ${team}, the name of this file` })),
    ];
    for (const { path, cause } of problems) context.addIssue({ code: "custom", path: [...path], message: cause });
  });
}

/** Merges `agent` over the top-level settings. Any of its `suite`, `tests` or `categories` replaces all three. */
export function resolveAgentSettings(config: Config, agent: AgentConfig | undefined): Settings {
  if (!agent) return config;
  const agentSelector = agent.suite ?? agent.tests ?? agent.categories;
  const inherited = Object.entries(config).filter(
    ([key]) =>
      Object.hasOwn(auditSettings.shape, key) && !(agentSelector && ["suite", "tests", "categories"].includes(key)),
  );
  return { ...Object.fromEntries(inherited), ...agent };
}

export const getOwnEntry = <T>(entries: Record<string, T>, key: string): T | undefined =>
  Object.hasOwn(entries, key) ? entries[key] : undefined;

export const getTeamSettings = ({ teams = {} }: Config, team: string | null | undefined): z.infer<typeof teamSchema> =>
  (team ? getOwnEntry(teams, team) : undefined) ?? {};

/** API keys such as `hf_…` and `AKIA…` are valid variable names, so they are detected by a random segment of 20+ characters. */
function isLikelyApiKey(value: string): boolean {
  const isRandomLooking = (word: string): boolean => /\d/.test(word) || (/[a-z]/.test(word) && /[A-Z]/.test(word));
  return (
    /^A[KS]IA[A-Z0-9]{16}$/.test(value) || value.split("_").some((word) => word.length >= 20 && isRandomLooking(word))
  );
}

function findInlineApiKeys(value: unknown, path: string[]): Problem[] {
  if (Array.isArray(value) || isMap(value))
    return Object.entries(value).flatMap(([key, child]) => findInlineApiKeys(child, [...path, key]));
  const expectsVariableName = path.at(-1)?.endsWith("_env") || path.at(-2) === "user_key_env";
  if (
    !expectsVariableName ||
    typeof value !== "string" ||
    !envVariableName.safeParse(value).success ||
    !isLikelyApiKey(value)
  )
    return [];
  return [{ path, cause: "give the name of an environment variable, not a key" }];
}

function findBrokenReferences(config: Config): Problem[] {
  const endpointNames = Object.keys(config.endpoints).join(", ") || "none";
  const checkEndpointReference = (path: PropertyKey[], reference: unknown, alternative = ""): Problem[] =>
    typeof reference === "string" && !getOwnEntry(config.endpoints, reference)
      ? [{ path, cause: `not ${alternative}a name under endpoints (defined: ${endpointNames})` }]
      : [];
  const checkSettings = (path: string[], { judges = [], hooks }: Settings): Problem[] => [
    ...judges.flatMap((judge, index) => checkEndpointReference([...path, "judges", index], judge)),
    ...(hooks?.includes("://")
      ? []
      : checkEndpointReference([...path, "hooks"], hooks, "an http:// or https:// URL, nor ")),
  ];
  return [
    ...checkSettings([], config),
    ...Object.entries(config.traces).flatMap(([key, source]) => checkSettings(["traces", key], source)),
    ...Object.entries(config.agents).flatMap(([key, agent]) => [
      ...checkEndpointReference(["agents", key, "endpoint"], agent.endpoint),
      ...checkSettings(["agents", key], agent),
      ...(agent.schedule && Object.keys(agent.parameters ?? {}).length > 0
        ? [
            {
              path: ["agents", key, "schedule"],
              cause: "cannot be combined with `parameters`: a scheduled run has no values",
            },
          ]
        : []),
      ...Object.entries(agent.parameters ?? {})
        .filter(([, pattern]) => !isValidRegExp(pattern))
        .map(([parameter, pattern]) => ({
          path: ["agents", key, "parameters", parameter],
          cause: `${JSON.stringify(pattern)} is not a regular expression`,
        })),
    ]),
  ];
}

function isValidRegExp(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}
