import { isAbsolute } from "node:path";
import { computeDigest } from "../engine/digest.ts";
import type { Endpoint, EndpointConfig, Secrets } from "../engine/endpoint.ts";
import { UserError } from "../engine/errors.ts";
import { detectVendor, normalizeVendor } from "../engine/model-vendors.ts";
import { listPlaceholders, REQUEST_NAMES, SPEAKER_NAMES } from "./placeholders.ts";
import { getProtocolTraits } from "./protocol-traits.ts";
import { getProvider, type Provider } from "./provider-table.ts";
import { listQueryVariables, omitQueryValues } from "./query-values.ts";
import { isLoopbackUrl, joinUrl, parseEndpointUrl } from "./urls.ts";

export { AUTO_JUDGES, getProvider, PROVIDERS } from "./provider-table.ts";

/** Seconds. Reasoning models and agents with tool loops often take over a minute. */
const DEFAULT_TIMEOUT = 120;
const AUTH_SETTINGS = ["api_key_env", "oauth", "token_command", "aws"] as const;

/** The generated variable that holds the content of the key file at `path`. */
export const getKeyFileVariable = (path: string): string =>
  `REMIT_KEY_FILE_${computeDigest(path).slice(0, 12).toUpperCase()}`;

/** Sets `api_key_env` for an `api_key_file`, so that all other code handles one kind of key. */
function withKeyFileVariable(config: EndpointConfig, name: string): EndpointConfig {
  if (!config.api_key_file) return config;
  const api_key_env = getKeyFileVariable(config.api_key_file);
  const otherMethod = AUTH_SETTINGS.find((key) => config[key] && config[key] !== api_key_env);
  if (otherMethod) throw new UserError(`Endpoint ${name}: give only one of api_key_file and ${otherMethod}.`);
  return { ...config, api_key_env };
}

/** Fills in an endpoint's defaults. The provider's key variable is named only when the URL is the provider's own. */
export function resolveEndpoint(
  input: EndpointConfig,
  { name, configured }: { name: string; configured: boolean },
  env: Secrets,
): Endpoint {
  const config = withKeyFileVariable(input, name);
  const provider = getProvider(config.provider);
  const model = config.model ?? provider.model;
  validateEndpointConfig({ ...config, model }, provider, name);
  const url = resolveUrl(config, provider, name, env);
  const isOwnUrl = url !== undefined && isProviderUrl(url, provider, env);
  const hasCredentials = config.api_key_env ?? config.oauth ?? config.token_command ?? config.aws;
  const usesDefaultKey = isOwnUrl && !hasCredentials && config.auth_method !== "none";
  // Any server can speak a provider's protocol, so at another URL only the model tells who made it.
  const vendor = detectVendor(isOwnUrl || url === undefined ? config.provider : "http", model);
  const used = listPlaceholders(config.request_template);
  const keepsHistory =
    getProtocolTraits(provider.protocol).keepsHistory ||
    (used.has("session") && !used.has("messages") && !used.has("history"));
  return {
    ...config,
    ...(url !== undefined && { url }),
    ...(model !== undefined && { model }),
    ...(usesDefaultKey && getDefaultCredentials(provider, url, env)),
    ...(provider.protocol === "langgraph" && config.api_key_env && { auth_method: config.auth_method ?? "api_key" }),
    ...(keepsHistory && { session: config.session ?? {} }),
    name,
    id: configured ? name : [url ?? config.provider, model].filter(Boolean).join(" "),
    vendor: config.vendor ? normalizeVendor(config.vendor) : vendor,
    timeout: config.timeout ?? DEFAULT_TIMEOUT,
  };
}

/** Every variable that the endpoint reads. */
export function listSecretVariables(endpoint: EndpointConfig): string[] {
  const optional = [endpoint.extra_headers_env, endpoint.aws?.session_token_env];
  return [...new Set([...listRequiredVariables(endpoint), ...optional.filter((name) => name !== undefined)])];
}

export function describeMissingKey(endpoint: Endpoint, secrets: Secrets): string | null {
  const needed = [
    ...listRequiredVariables(endpoint),
    ...(endpoint.extra_headers_env ? [endpoint.extra_headers_env] : []),
  ];
  const missing = needed.filter((name) => !secrets[name]?.trim());
  return missing.length > 0 ? `Endpoint ${endpoint.name} needs a key: set ${missing.join(" and ")}.` : null;
}

/** Whether calls stay on this machine, as they do for a module or the mock. */
export function isLoopback(endpoint: EndpointConfig): boolean {
  return endpoint.url === undefined || endpoint.provider === "module" || isLoopbackUrl(endpoint.url);
}

function listRequiredVariables({ url, api_key_env, oauth, aws, identity }: EndpointConfig): string[] {
  const userKeys = Object.values(identity?.user_key_env ?? {});
  const names = [api_key_env, oauth?.client_secret_env, aws?.access_key_env, aws?.secret_key_env, ...userKeys];
  const queryVariables = [url, oauth?.token_url].flatMap(listQueryVariables);
  return [...new Set([...names.filter((name) => name !== undefined), ...queryVariables])];
}

function validateEndpointConfig(config: EndpointConfig, provider: Provider, name: string): void {
  const throwConfigError = (reason: string): never => {
    throw new UserError(`Endpoint ${name}: ${reason}.`);
  };
  const authMethods = AUTH_SETTINGS.filter((key) => config[key]);
  if (authMethods.length > 1) throwConfigError(`give only one of ${authMethods.join(" and ")}`);
  if (config.oauth) parseEndpointUrl(config.oauth.token_url, `The token_url of endpoint ${name}`);
  if (provider.needsModel && !config.model) throwConfigError(`provider ${config.provider} needs a model`);
  if (config.aws && provider.protocol !== "bedrock") throwConfigError("aws is for provider bedrock");
  const templateSettings = [config.request_template, config.reply_path];
  if (provider.protocol === "custom" && !templateSettings.every(Boolean)) {
    throwConfigError("provider custom needs request_template and reply_path");
  }
  if (getProtocolTraits(provider.protocol).tools !== "template" && templateSettings.some(Boolean)) {
    throwConfigError("request_template and reply_path are for providers custom, langchain and langgraph");
  }
  const inTemplate = listPlaceholders(config.request_template);
  if (config.request_template && !inTemplate.has("message") && !inTemplate.has("messages")) {
    throwConfigError("request_template needs {message} or {messages}");
  }
  const rejectUnknownPlaceholders = (settingName: string, used: Set<string>, allowedPlaceholders: string[]): void => {
    const unknown = [...used].find((placeholder) => !allowedPlaceholders.includes(placeholder));
    if (unknown)
      throwConfigError(
        `${settingName} has the unknown placeholder {${unknown}}; it may use {${allowedPlaceholders.join("}, {")}}`,
      );
  };
  rejectUnknownPlaceholders("request_template", inTemplate, [...REQUEST_NAMES, ...SPEAKER_NAMES]);
  rejectUnknownPlaceholders(
    "identity",
    listPlaceholders([config.identity?.headers, config.identity?.body]),
    SPEAKER_NAMES,
  );
}

function resolveUrl(config: EndpointConfig, provider: Provider, name: string, env: Secrets): string | undefined {
  if (provider.protocol === "mock") return undefined;
  const address = config.url ?? getDefaultUrl(provider, env);
  if (address === undefined) {
    const variable = /\{(\w+)\}/.exec(provider.url ?? "")?.[1];
    const variableHint = variable ? `, or set ${variable}` : "";
    throw new UserError(
      `Endpoint ${name}: provider ${config.provider} needs a URL. Give url or --endpoint${variableHint}.`,
    );
  }
  if (provider.protocol === "module") {
    if (!isAbsolute(address)) throw new UserError(`Endpoint ${name}: a module's url must be the path of a file.`);
    return address;
  }
  if (config.url === undefined && omitQueryValues(address) !== address) {
    throw new UserError(
      `Endpoint ${name}: the URL from the environment has a query value, which would be stored. Give it as url or --endpoint.`,
    );
  }
  const { href } = parseEndpointUrl(address, `The URL of endpoint ${name}`);
  // Some servers distinguish `/chat/` from `/chat`.
  if (getProtocolTraits(provider.protocol).usesExactUrl) return href;
  return joinUrl(href, "", /\/chat\/completions$/);
}

function getDefaultUrl(provider: Provider, env: Secrets): string | undefined {
  const url = provider.url?.replace(/\{([\w|]+)(?:=([^}]+))?\}/g, (placeholder, names: string, fallback?: string) => {
    const values = names.split("|").map((name) => env[name]?.trim());
    return values.find(Boolean) ?? fallback ?? placeholder;
  });
  return url?.includes("{") ? undefined : url;
}

function isProviderUrl(address: string, provider: Provider, env: Secrets): boolean {
  if (provider.keys.length === 0) return false;
  const url = new URL(address);
  const defaultUrl = getDefaultUrl(provider, env);
  if (defaultUrl !== undefined && URL.canParse(defaultUrl) && new URL(defaultUrl).origin === url.origin) return true;
  return url.protocol === "https:" && provider.hosts?.test(url.hostname) === true;
}

function getDefaultCredentials(provider: Provider, url: string, env: Secrets): Partial<EndpointConfig> {
  const keyVariable = provider.keys.find((name) => env[name]?.trim());
  if (provider.protocol !== "bedrock" || keyVariable) return { api_key_env: keyVariable ?? provider.keys[0] };
  return {
    aws: {
      region: new URL(url).hostname.split(".")[1] ?? "",
      access_key_env: "AWS_ACCESS_KEY_ID",
      secret_key_env: "AWS_SECRET_ACCESS_KEY",
      session_token_env: "AWS_SESSION_TOKEN",
    },
  };
}

/** Whether its requests can carry tool definitions. */
export function acceptsTools({ provider, request_template }: Endpoint): boolean {
  const { tools } = getProtocolTraits(getProvider(provider).protocol);
  return tools === "template" ? listPlaceholders(request_template ?? {}).has("tools") : tools === "always";
}
