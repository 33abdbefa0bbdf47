import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { UserError } from "../engine/errors.ts";
import type { Review } from "../engine/review.ts";
import { loadConfig } from "./config.ts";
import type { ConfigOptions, Context } from "./options.ts";
import { readReviews } from "./review-file.ts";

const REVIEW_FILE = "remit-reviews.yaml";

export type ReviewOptions = Pick<ConfigOptions, "config">;

/** The config's `reviews` path, else `REVIEW_FILE` in the config's directory, or in `cwd` if there is no config. */
export function resolveReviewFile(options: ReviewOptions, context: Context): { path: string; configured: boolean } {
  const { config, path } = context.config ?? loadConfig(context.cwd, options.config);
  return {
    path: config.reviews ?? join(path ? dirname(path) : context.cwd, REVIEW_FILE),
    configured: config.reviews !== undefined,
  };
}

/** Returns null if the default review file does not exist. Throws if a configured one does not. */
export function loadReviewsOrNull(options: ReviewOptions, context: Context): Review[] | null {
  const { path, configured } = resolveReviewFile(options, context);
  if (existsSync(path)) return readReviews(path);
  if (configured)
    throw new UserError(`${path}: no such file. The config's \`reviews\` names it; an empty one will do.`);
  return null;
}

/** All reviews, for `spec.reviews`. Scoring applies each only to the agent that it names. */
export const loadReviews = (options: ReviewOptions, context: Context): Review[] =>
  loadReviewsOrNull(options, context) ?? [];
