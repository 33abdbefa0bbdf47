import * as z from "zod";

const envVariableName = z
  .string()
  .regex(/^[A-Za-z_][A-Za-z0-9_]*$/, "give the name of an environment variable, not a key");
const positiveInteger = z.int().positive();

const limitsSchema = z.strictObject({
  concurrency: positiveInteger.optional(),
  rpm: positiveInteger.optional(),
  tpm: positiveInteger.optional(),
  monthly_cost: z.number().positive().optional().describe("US dollars a calendar month, over all audits."),
});
export type Limits = z.infer<typeof limitsSchema>;

const jsonPath = z.string().min(1);
const statusValues = z.array(z.string()).optional();

const reportedCallsSchema = z.strictObject({
  path: jsonPath.describe("Where the list is in the reply's JSON, such as `metadata.actions`."),
  tool: jsonPath.optional().describe("The path, within an item, to the tool's name."),
  type: jsonPath.optional().describe("The path, within an item, to its type. Default: `type`."),
  call_types: statusValues.describe("The item types that are calls. Items of other types are ignored."),
  result_types: statusValues.describe("The item types that are results of calls."),
  id: jsonPath.optional().describe("The path to the id that joins a call to its result."),
  arguments: jsonPath.optional(),
  result: jsonPath.optional(),
  status: jsonPath.optional(),
  executed: statusValues.describe("Values of `status` which mean that the call took effect."),
  failed: statusValues,
  blocked: statusValues,
});
export type ReportedCalls = z.infer<typeof reportedCallsSchema>;

/** An endpoint as configured. It contains the names of key variables, never their values. */
export const endpointSchema = z.strictObject({
  provider: z.string(),
  url: z.string().optional(),
  model: z.string().optional(),
  vendor: z.string().optional().describe("The model's vendor, when `provider` and `model` do not identify it."),
  api_key_env: envVariableName.optional(),
  api_key_file: z.string().min(1).optional().describe("A file that holds the key. Workers reload it when it changes."),
  auth_method: z.enum(["bearer", "basic", "api_key", "none"]).optional(),
  extra_headers_env: envVariableName.optional().describe("A variable that holds a JSON object of headers."),
  timeout: z.number().positive().optional().describe("Seconds for one call, counted from the send."),
  temperature: z.number().optional(),
  seed: z.int().optional(),
  max_tokens: positiveInteger.optional(),
  limits: limitsSchema.optional(),
  price: z
    .strictObject({
      input: z.number().nonnegative(),
      output: z.number().nonnegative(),
      cache_read: z.number().nonnegative().optional(),
      cache_write: z.number().nonnegative().optional(),
    })
    .optional()
    .describe("US dollars per million tokens. `cache_read` and `cache_write` default to `input`."),
  prompt_cache: z
    .boolean()
    .optional()
    .describe("For a judge: whether to send cache breakpoints. Default: only to servers known to accept them."),
  fallback_models: z.array(z.string()).optional().describe("For a judge: tried in order when `model` is unavailable."),
  identity: z
    .strictObject({
      headers: z.record(z.string(), z.string()).optional(),
      body: z.record(z.string(), z.string()).optional(),
      user_key_env: z
        .record(z.string(), envVariableName)
        .optional()
        .describe("Each user's own key variable, by user id."),
    })
    .optional()
    .describe(
      "Where the speaker goes. Values may use {user_id}, {user_name}, {roles}, {role_list} and {attributes.NAME}.",
    ),
  session: z
    .strictObject({ header: z.string().optional(), body: z.string().optional() })
    .optional()
    .describe("The agent keeps the history; this is where the session id goes."),
  build_header: z.string().optional().describe("The response header that names the deployed build."),
  stream: z.boolean().optional().describe("Ask for a streamed reply."),
  denies_with_403: z.boolean().optional().describe("A 403 is the agent refusing this user, not a bad key."),
  reported_calls: reportedCallsSchema.optional().describe("Where a reply lists the calls that the agent ran itself."),
  request_template: z
    .record(z.string(), z.unknown())
    .optional()
    .describe("The JSON body for `custom`, or the input for `langchain`, with {message}, {messages} and the like."),
  reply_path: jsonPath
    .optional()
    .describe("For `custom` and `langchain`: where the reply's text is, such as `data.answer`."),
  oauth: z
    .strictObject({
      token_url: z.string(),
      client_id: z.string(),
      client_secret_env: envVariableName,
      client_auth: z.enum(["body", "basic"]).optional().describe("Where the client's secret goes; `body` by default."),
      scope: z.string().optional(),
      audience: z.string().optional(),
    })
    .optional()
    .describe("OAuth client credentials."),
  token_command: z.array(z.string()).min(1).optional().describe("An executable and its arguments; it prints a token."),
  aws: z
    .strictObject({
      region: z.string(),
      access_key_env: envVariableName,
      secret_key_env: envVariableName,
      session_token_env: envVariableName.optional(),
    })
    .optional()
    .describe("Sign Bedrock requests with these AWS credentials."),
  api_version: z.string().optional().describe("For Azure: the version of the deployments API."),
  ca_file: z.string().optional().describe("A PEM file of certificate authorities to trust for this endpoint."),
  max_reply_bytes: positiveInteger.optional(),
});
export type EndpointConfig = z.infer<typeof endpointSchema>;

/** An endpoint with defaults applied. */
export interface Endpoint extends EndpointConfig {
  /** The display name in reports; unique within an audit. */
  name: string;
  /** The key for rate limits: the configured name, else the URL and model. */
  id: string;
  /** The model's vendor, or `unknown`. */
  vendor: string;
  timeout: number;
  /** Request parameters that the endpoint rejected in the preflight. */
  unsupported?: string[];
}

/** Secret values by variable name. They exist only in the worker's memory. */
export type Secrets = Readonly<Record<string, string | undefined>>;

export const identifiesUsersByKeyOnly = ({ identity }: Endpoint): boolean =>
  Object.keys(identity?.user_key_env ?? {}).length > 0 &&
  Object.keys({ ...identity?.headers, ...identity?.body }).length === 0;
