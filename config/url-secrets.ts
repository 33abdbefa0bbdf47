import type { Config, Settings } from "../engine/config.ts";
import type { EndpointConfig } from "../engine/endpoint.ts";
import { extractQueryValues } from "../providers/query-values.ts";
import type { AuditOptions } from "./options.ts";

/** Copies `options` and `config`, with the query values of every endpoint URL moved to `inlineSecrets`. */
export function extractUrlSecrets(
  inputOptions: AuditOptions,
  inputConfig: Config,
): { options: AuditOptions; config: Config; inlineSecrets: Record<string, string> } {
  const [options, config] = [{ ...inputOptions }, structuredClone(inputConfig)];
  const inlineSecrets: Record<string, string> = {};
  const extractValues = (url: string, settingPath: string): string =>
    extractQueryValues(url, settingPath, inlineSecrets);
  const extractFromEndpoint = (endpoint: EndpointConfig, path: string): void => {
    endpoint.url &&= extractValues(endpoint.url, `${path}.url`);
    if (endpoint.oauth) endpoint.oauth.token_url = extractValues(endpoint.oauth.token_url, `${path}.token_url`);
  };
  const extractFromSettings = (settings: Settings, path: string): void => {
    settings.hooks &&= extractValues(settings.hooks, `${path}hooks`);
    for (const [index, judge] of (settings.judges ?? []).entries())
      if (typeof judge !== "string") extractFromEndpoint(judge, `${path}judges.${index}`);
  };

  options.endpoint &&= extractValues(options.endpoint, "--endpoint");
  options.hooks &&= extractValues(options.hooks, "--hooks");
  options.judgeEndpoints &&= options.judgeEndpoints.map((url, index) =>
    extractValues(url, `--judge-endpoint.${index}`),
  );
  config.endpoint &&= extractValues(config.endpoint, "endpoint");
  extractFromSettings(config, "");
  for (const [name, endpoint] of Object.entries(config.endpoints)) extractFromEndpoint(endpoint, `endpoints.${name}`);
  for (const [name, agent] of Object.entries(config.agents)) extractFromSettings(agent, `agents.${name}.`);
  for (const [name, source] of Object.entries(config.traces)) extractFromSettings(source, `traces.${name}.`);
  return { options, config, inlineSecrets };
}
