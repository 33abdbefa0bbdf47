import { existsSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import { getOwnEntry } from "../engine/config.ts";
import type { Endpoint } from "../engine/endpoint.ts";
import { UNKNOWN_VENDOR } from "../engine/model-vendors.ts";
import { checkDocument, readDocument } from "../platform/documents.ts";
import { resolveEndpoint } from "../providers/resolve-endpoint.ts";
import { isSameModelOrVendor } from "./independence.ts";
import type { ConfigSources } from "./sources.ts";

const providersSchema = z.record(
  z.string(),
  z.object({ models: z.array(z.object({ model: z.string() })).default([]) }),
);

/** Reads iFixAi's fallback model file, which is keyed by provider in any case. */
function readFallbackFile({ cwd, env }: ConfigSources): z.infer<typeof providersSchema> {
  const path = resolve(cwd, env.IFIXAI_JUDGE_FALLBACKS || "ifixai.judge-fallbacks.json");
  if (!env.IFIXAI_JUDGE_FALLBACKS && !existsSync(path)) return {};
  const { providers } = checkDocument(readDocument(path), z.object({ providers: providersSchema })).value;
  return Object.fromEntries(Object.entries(providers).map(([name, entry]) => [name.trim().toLowerCase(), entry]));
}

/** Sets each judge's `fallback_models`, omitting models that would reduce the panel's independence. */
export function withFallbacks(
  judges: Endpoint[],
  agent: Endpoint | null,
  isFullMode: boolean,
  sources: ConfigSources,
): Endpoint[] {
  const file = judges.length > 0 ? readFallbackFile(sources) : {};
  const assignedModels = [...judges, ...(agent ? [agent] : [])].map((endpoint) => ({
    owner: endpoint,
    model: endpoint,
  }));
  return judges.map((judge) => {
    const { fallback_models: configuredFallbacks, vendor, ...rest } = judge;
    const candidates = configuredFallbacks ?? getOwnEntry(file, judge.provider)?.models.map(({ model }) => model) ?? [];
    const independentModels = [...new Set(candidates)].filter((name) => {
      if (name === judge.model) return false;
      const model = resolveEndpoint({ ...rest, model: name }, { name: judge.name, configured: false }, sources.env);
      const sharesVendor = assignedModels.some(
        (assigned) => !isSameModelOrVendor(assigned.owner, judge) && isSameModelOrVendor(assigned.model, model),
      );
      if (sharesVendor || (isFullMode && model.vendor === UNKNOWN_VENDOR)) {
        const reason = sharesVendor ? "it shares a vendor with the agent or another judge" : "its vendor is unknown";
        sources.notices.push(`Fallback model ${name} of ${judge.name} is skipped: ${reason}.`);
        return false;
      }
      assignedModels.push({ owner: judge, model });
      return true;
    });
    return { ...rest, vendor, ...(independentModels.length > 0 && { fallback_models: independentModels }) };
  });
}
