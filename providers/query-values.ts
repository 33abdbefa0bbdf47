// A URL's query may hold a key under any name. Stored URLs have a `$REMIT_QUERY_…` reference in place of each value.
import { computeDigest } from "../engine/digest.ts";
import type { Secrets } from "../engine/endpoint.ts";

const PUBLIC_PARAMETER = /^(api[-_]?version|version|v|model|stream|format|alt|lang|locale|region|env|team|tenant)$/i;
/** The SDKs percent-encode the `$`. */
const REFERENCE = /(?:\$|%24)(REMIT_QUERY_\w+)/g;
/** A parameter's value is validated and stored with the run, so it is not secret. */
const PARAMETER_PLACEHOLDER = /\{\w+\}/;

export const listQueryVariables = (url = ""): string[] => [...url.matchAll(REFERENCE)].map(([, name]) => `${name}`);

/** Replaces each query value that may be secret. An entry without `=` counts as a value. */
function replaceQueryValues(url: string, replace: (value: string) => string): string {
  return url.replace(/(?<=^\s*https?:[^?#]*\?)[^#]*/i, (query) =>
    query
      .split("&")
      .map((entry) => {
        const valueIndex = entry.indexOf("=") + 1;
        const value = entry.slice(valueIndex).trim();
        const isPublic = PUBLIC_PARAMETER.test(entry.split("=")[0] ?? "") || PARAMETER_PLACEHOLDER.test(value);
        return isPublic || value === "" ? entry : entry.slice(0, valueIndex) + replace(value);
      })
      .join("&"),
  );
}

/** For comparing URLs whose references, or keys, may differ. */
export const omitQueryValues = (url: string): string => replaceQueryValues(url, () => "");

/**
 * Moves the query values of `url` to `secrets`. A variable's name depends on `settingPath` and the rest of the URL, so a
 * resume finds it again, and a value is never sent to another URL.
 */
export function extractQueryValues(url: string, settingPath: string, secrets: Record<string, string>): string {
  let valueCount = 0;
  return replaceQueryValues(url, (value) => {
    const digest = computeDigest([settingPath, omitQueryValues(url)])
      .slice(-12)
      .toUpperCase();
    const name = `REMIT_QUERY_${digest}_${++valueCount}`;
    secrets[name] = value;
    return `$${name}`;
  });
}

export const restoreQueryValues = (url: string, secrets: Secrets): string =>
  url.replace(REFERENCE, (reference, name: string) => secrets[name] ?? reference);
