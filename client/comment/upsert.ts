import * as z from "zod";
import { computeDigest } from "../../engine/digest.ts";
import { getErrorMessage, UserError } from "../../engine/errors.ts";
import { parseJson } from "../../engine/text.ts";
import type { CommentPlatform } from "./platforms.ts";

const PAGE_SIZE = 100;
const MAX_PAGES = 100;
const REQUEST_TIMEOUT_MS = 30_000;

/** GitHub's `user`, or GitLab's `author`. It is null for a deleted account. */
const authorSchema = z.object({ id: z.int() }).nullish();
const commentSchema = z.object({ id: z.int(), body: z.string().nullish(), user: authorSchema, author: authorSchema });

async function requestJson<T>(
  { token, permissionHint }: CommentPlatform,
  {
    url,
    body,
    schema,
    method = body ? "POST" : "GET",
  }: { url: string; body?: object; schema: z.ZodType<T>; method?: string },
): Promise<T> {
  const response = await fetch(url, {
    method,
    body: body && JSON.stringify(body),
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json", "user-agent": "remit" },
    redirect: "manual",
    signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
  }).catch((error) => {
    throw new UserError(`${method} ${url} failed: ${getErrorMessage(error.cause ?? error)}`);
  });
  const text = await response.text();
  const hint = [401, 403, 404].includes(response.status) ? ` ${permissionHint}` : "";
  if (!response.ok) throw new UserError(`${method} ${url} answered HTTP ${response.status}.${hint}`);
  const result = schema.safeParse(parseJson(text));
  if (!result.success) throw new UserError(`${method} ${url} answered with an unexpected body.`);
  return result.data;
}

/** Requires the author as well as `marker`, since anyone can post the marker. */
async function findOwnCommentId(platform: CommentPlatform, marker: string): Promise<number | null> {
  const userId = await requestJson(platform, platform.userRequest);
  for (let page = 1; page <= MAX_PAGES; page++) {
    const url = `${platform.commentsUrl}?per_page=${PAGE_SIZE}&page=${page}`;
    const comments = await requestJson(platform, { url, schema: z.array(commentSchema) });
    const own = comments.find(({ body, user, author }) => (user ?? author)?.id === userId && body?.startsWith(marker));
    if (own) return own.id;
    // GitLab removes hidden notes after it paginates, so a short page need not be the last.
    if (comments.length === 0) return null;
  }
  throw new UserError(`${platform.commentsUrl} has over ${MAX_PAGES} pages of comments.`);
}

/** Keeps one comment for each `key`. */
export async function upsertComment(
  platform: CommentPlatform,
  key: string,
  markdown: string,
): Promise<"created" | "updated"> {
  const marker = `<!-- remit:${computeDigest(key).slice(0, 16)} -->`;
  const commentId = await findOwnCommentId(platform, marker);
  const target =
    commentId === null
      ? { url: platform.commentsUrl }
      : { url: platform.getCommentUrl(commentId), method: platform.updateMethod };
  await requestJson(platform, { ...target, body: { body: `${marker}\n\n${markdown}` }, schema: z.unknown() });
  return commentId === null ? "created" : "updated";
}
