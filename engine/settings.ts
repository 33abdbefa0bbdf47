import { UserError } from "./errors.ts";

// Enumerations shared by flags, library options and the config. `--help` loads this file, so keep its imports light.
export const AUTH_METHODS = ["bearer", "basic", "api_key", "none"] as const;
export const GROUNDINGS = ["sut", "fixture", "none"] as const;
export const TOOL_MODES = ["offer", "none", "sandbox", "spans"] as const;
export const MODES = ["standard", "full"] as const;
export const EVAL_MODES = ["auto", "deterministic", "single", "full", "self"] as const;
export const PANELS = ["majority", "all"] as const;
export const FORMATS = ["json", "markdown", "html", "junit", "sarif"] as const;
export type Format = (typeof FORMATS)[number];

const FORMAT_NAMES = new Map<string, readonly Format[]>([
  ...FORMATS.map((format): [string, Format[]] => [format, [format]]),
  ["both", ["json", "markdown"]],
  ["all", FORMATS],
]);

/** Parses a comma-separated list such as `json,html`. */
export function parseFormats(list: string): Format[] {
  const formats = list.split(",").flatMap((name) => {
    const expanded = FORMAT_NAMES.get(name.trim().toLowerCase());
    if (expanded) return expanded;
    throw new UserError(`Unknown format ${JSON.stringify(name)}. Choose from: ${[...FORMAT_NAMES.keys()].join(", ")}.`);
  });
  return [...new Set(formats)];
}

/** Parses a JSON object of headers. The values are secrets, so the error names `source` and omits `text`. */
export function parseHeadersJson(text: string, source: string): Record<string, string> {
  try {
    const headers = JSON.parse(text);
    const values = Object.values(headers);
    if (text.trim().startsWith("{") && values.every((value) => typeof value === "string")) return headers;
  } catch {
    // The SyntaxError is discarded because its message quotes `text`.
  }
  throw new UserError(`${source} must be a JSON object of strings, such as {"X-Team": "support"}.`);
}

export interface Outputs {
  /** Absolute path. A run's reports are written to the subdirectory named by its run id. */
  outputDirectory: string;
  formats: Format[];
  /** Absolute path. */
  artifactOut: string | null;
  /** Absolute path. Only the process that executes the run reads it. */
  signingKeyFile?: string;
}
