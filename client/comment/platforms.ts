// The comment APIs of GitHub and GitLab, configured from the variables of their CI jobs.
import { readFileSync } from "node:fs";
import * as z from "zod";
import type { Context } from "../../config/options.ts";
import { readToken, readTokenUrl } from "../../config/service-settings.ts";
import { UserError } from "../../engine/errors.ts";
import { parseJson } from "../../engine/text.ts";

type Environment = Context["env"];

export interface CommentPlatform {
  token: string;
  /** GET lists the comments, and POST adds one. */
  commentsUrl: string;
  getCommentUrl(commentId: number): string;
  updateMethod: "PATCH" | "PUT";
  /** The request for the id of the token's user. */
  userRequest: { url: string; body?: object; schema: z.ZodType<number> };
  /** What the token needs, for the error message of a 401, 403 or 404. */
  permissionHint: string;
}

function readVariable(env: Environment, name: string, pattern: RegExp): string {
  const value = env[name] ?? "";
  if (!pattern.test(value)) throw new UserError(`${name} must match ${pattern}, got ${JSON.stringify(value)}.`);
  return value;
}

const pullRequestEventSchema = z.object({ pull_request: z.object({ number: z.int() }) });
const viewerSchema = z.object({ data: z.object({ viewer: z.object({ databaseId: z.int() }) }) });

function getGitHubPlatform(env: Environment, eventPath: string): CommentPlatform {
  const event = pullRequestEventSchema.safeParse(parseJson(readFileSync(eventPath, "utf8"))).data;
  if (!event) throw new UserError("The event at GITHUB_EVENT_PATH has no pull request to comment on.");
  const issuesUrl = `${readTokenUrl(env, "GITHUB_API_URL")}/repos/${readVariable(env, "GITHUB_REPOSITORY", /^[\w.-]+\/[\w.-]+$/)}/issues`;
  return {
    token: readToken(env, "GITHUB_TOKEN"),
    commentsUrl: `${issuesUrl}/${event.pull_request.number}/comments`,
    getCommentUrl: (commentId) => `${issuesUrl}/comments/${commentId}`,
    updateMethod: "PATCH",
    // REST's `/user` refuses the token of a job or an app.
    userRequest: {
      url: readTokenUrl(env, "GITHUB_GRAPHQL_URL"),
      body: { query: "{ viewer { databaseId } }" },
      schema: viewerSchema.transform(({ data }) => data.viewer.databaseId),
    },
    permissionHint: "The job needs `pull-requests: write`, which a pull request from a fork does not get.",
  };
}

function getGitLabPlatform(env: Environment): CommentPlatform {
  const apiUrl = readTokenUrl(env, "CI_API_V4_URL");
  const projectId = readVariable(env, "CI_MERGE_REQUEST_PROJECT_ID", /^\d+$/);
  const commentsUrl = `${apiUrl}/projects/${projectId}/merge_requests/${readVariable(env, "CI_MERGE_REQUEST_IID", /^\d+$/)}/notes`;
  return {
    token: readToken(env, "GITLAB_TOKEN"),
    commentsUrl,
    getCommentUrl: (commentId) => `${commentsUrl}/${commentId}`,
    updateMethod: "PUT",
    userRequest: { url: `${apiUrl}/user`, schema: z.object({ id: z.int() }).transform(({ id }) => id) },
    permissionHint: "GITLAB_TOKEN needs the scope `api` and the role Reporter.",
  };
}

export function getCommentPlatform(env: Environment): CommentPlatform {
  if (env.GITHUB_EVENT_PATH) return getGitHubPlatform(env, env.GITHUB_EVENT_PATH);
  if (env.CI_MERGE_REQUEST_IID) return getGitLabPlatform(env);
  throw new UserError("Neither GITHUB_EVENT_PATH nor CI_MERGE_REQUEST_IID is set, so there is nothing to comment on.");
}
