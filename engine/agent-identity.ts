import type { Endpoint } from "./endpoint.ts";

/** An unnamed agent has its provider's name, which others share, so its URL and model identify it. Empty for a named one. */
export function getUnnamedAgentKey(name: string, agent: Endpoint | undefined): string {
  if (name !== agent?.provider) return "";
  // A run of 0.1.0 stores its query values, and later runs do not.
  return JSON.stringify([(agent.url ?? "").replace(/\/*(\?.*)?$/, ""), agent.model]);
}
