import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { createTempDirectory } from "../support/remit.ts";

export const BOT_ID = 41;
const TOKEN = "comment-token";
const ROUTES = {
  github: {
    list: "/repos/o/r/issues/7/comments",
    item: "/repos/o/r/issues/comments/",
    update: "PATCH",
    author: "user",
  },
  gitlab: {
    list: "/projects/3/merge_requests/7/notes",
    item: "/projects/3/merge_requests/7/notes/",
    update: "PUT",
    author: "author",
  },
};

/** Like a maintainer's token, the mock's may edit any comment. */
export async function startCommentApi(platform) {
  const routes = ROUTES[platform];
  const api = { comments: [], isReadOnly: false };
  api.addComment = (authorId, body) =>
    api.comments.push({ id: api.comments.length, body, [routes.author]: { id: authorId } });

  async function handleRequest(request) {
    const { pathname, searchParams } = new URL(request.url, "http://127.0.0.1");
    const route = `${request.method} ${pathname}`;
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return [401, {}];
    if (route === "POST /graphql") return [200, { data: { viewer: { databaseId: BOT_ID } } }];
    if (route === "GET /user") return platform === "gitlab" ? [200, { id: BOT_ID }] : [403, {}];
    if (route === `GET ${routes.list}`) {
      const [size, page] = [Number(searchParams.get("per_page")), Number(searchParams.get("page"))];
      return [200, api.comments.slice((page - 1) * size, page * size)];
    }
    if (api.isReadOnly) return [403, { message: "Resource not accessible by integration" }];
    const { body } = await json(request);
    if (body.length > 65_536) return [422, {}];
    if (route === `POST ${routes.list}`) return [201, { id: api.addComment(BOT_ID, body) - 1 }];
    if (!route.startsWith(`${routes.update} ${routes.item}`)) return [404, {}];
    return [200, Object.assign(api.comments[pathname.slice(routes.item.length)], { body })];
  }

  const server = createServer(async (request, response) => {
    const [status, body] = await handleRequest(request);
    response.writeHead(status).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  const url = `http://127.0.0.1:${server.address().port}`;
  const eventPath = join(createTempDirectory(), "event.json");
  writeFileSync(eventPath, JSON.stringify({ pull_request: { number: 7 } }));
  api.env = {
    github: {
      ...{ GITHUB_API_URL: url, GITHUB_GRAPHQL_URL: `${url}/graphql`, GITHUB_TOKEN: TOKEN },
      ...{ GITHUB_REPOSITORY: "o/r", GITHUB_EVENT_PATH: eventPath, GITHUB_WORKFLOW: "Audit", GITHUB_JOB: "audit" },
    },
    gitlab: {
      ...{ CI_API_V4_URL: url, GITLAB_TOKEN: TOKEN, CI_JOB_NAME: "audit" },
      ...{ CI_MERGE_REQUEST_PROJECT_ID: "3", CI_MERGE_REQUEST_IID: "7" },
    },
  }[platform];
  return api;
}
