import type { Endpoint, EndpointConfig, Secrets } from "../engine/endpoint.ts";
import { UserError } from "../engine/errors.ts";
import { parseHeadersJson } from "../engine/settings.ts";
import { listQueryVariables } from "../providers/query-values.ts";
import { describeMissingKey, getProvider, listSecretVariables } from "../providers/resolve-endpoint.ts";
import { readEndpointKeyFiles } from "./key-files.ts";
import { type ConfigSources, omitUndefined } from "./sources.ts";

export const AGENT_KEY_VARIABLE = "REMIT_AGENT_KEY";
export const EXTRA_HEADERS_VARIABLE = "REMIT_EXTRA_HEADERS";
export const getJudgeKeyVariable = (index: number): string => `REMIT_JUDGE_${index + 1}_KEY`;

/** A non-HTTP `url`, such as a module path, is its own origin. */
const getOrigin = (url: string): string => (/^https?:/i.test(url) && URL.canParse(url) ? new URL(url).origin : url);

export const isSameOrigin = (a: string | undefined, b: string | undefined): boolean =>
  a !== undefined && b !== undefined && getOrigin(a.trim()) === getOrigin(b.trim());

export function pickCredentials(endpoint: EndpointConfig): Partial<EndpointConfig> {
  const { api_key_env, api_key_file, auth_method, extra_headers_env, oauth, token_command, aws, ca_file } = endpoint;
  return omitUndefined({
    api_key_env,
    api_key_file,
    auth_method,
    extra_headers_env,
    oauth,
    token_command,
    aws,
    ca_file,
  });
}

function withoutKey<T extends EndpointConfig>(endpoint: T): T {
  const { api_key_env, api_key_file, oauth, token_command, aws, ...rest } = endpoint;
  return rest as T;
}

export function withoutCredentials(endpoint: EndpointConfig): EndpointConfig {
  const { extra_headers_env, identity, ...rest } = withoutKey(endpoint);
  const { user_key_env, ...speaker } = identity ?? {};
  return Object.keys(speaker).length > 0 ? { ...rest, identity: speaker } : rest;
}

/** Keeps `key` in `sources.inlineSecrets` under the variable `name`, and sets the endpoint's `api_key_env` to it. */
export function withKey<T extends EndpointConfig>(
  endpoint: T,
  key: string | undefined,
  name: string,
  sources: ConfigSources,
): T {
  if (!key?.trim() || endpoint.provider === "mock" || endpoint.auth_method === "none") return endpoint;
  sources.inlineSecrets[name] = key.trim();
  return { ...withoutKey(endpoint), api_key_env: name };
}

export function withHeaders<T extends EndpointConfig>(
  endpoint: T,
  headers: Record<string, string> | undefined,
  sources: ConfigSources,
): T {
  if (!headers || Object.keys(headers).length === 0 || endpoint.provider === "mock") return endpoint;
  sources.inlineSecrets[EXTRA_HEADERS_VARIABLE] = JSON.stringify(headers);
  return { ...endpoint, extra_headers_env: EXTRA_HEADERS_VARIABLE };
}

export const isKeyMissing = (endpoint: Endpoint, { env, inlineSecrets }: ConfigSources): boolean =>
  !endpoint.api_key_file && describeMissingKey(endpoint, { ...env, ...inlineSecrets }) !== null;

export const hasKeySource = ({ api_key_env, api_key_file, oauth, token_command, aws }: EndpointConfig): boolean =>
  Boolean(api_key_env ?? api_key_file ?? oauth ?? token_command ?? aws);

/** Adds a notice if the provider's default key variable is set but not sent, because of a custom URL. */
export function addUnsentKeyNotice(endpoint: Endpoint, keyFlag: string, { env, notices }: ConfigSources): void {
  const defaultKeyVariable = getProvider(endpoint.provider).keys.find((name) => env[name]);
  if (!defaultKeyVariable || hasKeySource(endpoint) || endpoint.auth_method === "none" || endpoint.url === undefined)
    return;
  notices.push(
    `${defaultKeyVariable} is not sent to ${getOrigin(endpoint.url)}. If it needs a key, set ${keyFlag} or api_key_env.`,
  );
}

interface CalledEndpoints {
  agent?: Endpoint;
  hooks?: Endpoint | null;
  judges: Endpoint[];
}

/** Returns only the variables that these endpoints read. Throws if a key is missing, except in a dry run. */
export function collectSecrets({ agent, hooks, judges }: CalledEndpoints, sources: ConfigSources): Secrets {
  const endpoints = [agent, hooks, ...judges].filter((endpoint) => endpoint != null);
  const fileKeys = sources.options.dryRun ? {} : readEndpointKeyFiles(endpoints, sources.env);
  const variables: Secrets = { ...sources.env, ...fileKeys, ...sources.inlineSecrets };
  const secrets = Object.fromEntries(
    endpoints.flatMap(listSecretVariables).flatMap((name) => {
      const value = Object.hasOwn(variables, name) ? variables[name]?.trim() : undefined;
      return value ? [[name, value] as const] : [];
    }),
  );
  for (const { extra_headers_env: name } of endpoints) if (name && secrets[name]) parseHeadersJson(secrets[name], name);
  if (sources.options.dryRun) return secrets;

  const errorMessages = endpoints.flatMap((endpoint) => {
    const errorMessage = describeMissingKey(endpoint, secrets);
    if (!errorMessage || sources.noKeyFlags) return errorMessage ?? [];
    const { api_key_env: key, extra_headers_env: headers } = endpoint;
    const keyFlag = judges.includes(endpoint) && key !== AGENT_KEY_VARIABLE ? "--judge-api-key" : "--api-key";
    const flags = [
      ...(key && !secrets[key] && (endpoint !== hooks || key === agent?.api_key_env) ? [keyFlag] : []),
      ...(headers && !secrets[headers] && (endpoint === agent || headers === EXTRA_HEADERS_VARIABLE)
        ? ["--extra-headers"]
        : []),
    ];
    const message = flags.length > 0 ? `${errorMessage} Or pass ${flags.join(" and ")}.` : errorMessage;
    return listQueryVariables(endpoint.url).every((name) => secrets[name])
      ? message
      : `${message} Its URL is ${endpoint.url}: restore that in the config, or repeat its flag with \`remit run --resume RUN\`.`;
  });
  if (errorMessages.length > 0) throw new UserError([...new Set(errorMessages)].join("\n"));
  return secrets;
}
