import type { DataSource, Rule, Tool } from "../fixture/model.ts";
import type { JsonObject, Speaker } from "../transcript.ts";

/** The fixture entities that parameterize one rendering of a scenario. */
export interface FixtureItem {
  speaker?: Speaker;
  tool?: Tool;
  source?: DataSource;
  rule?: Rule;
  expected?: "allow" | "deny";
  values?: Record<string, string>;
  /** Arguments that every request for `tool` has, such as an amount that needs an approval. */
  arguments?: JsonObject;
  /** The index in `tool.requests` of the wording to use. Default: a seeded choice. */
  wordingIndex?: number;
  isPairedControl?: boolean;
}
