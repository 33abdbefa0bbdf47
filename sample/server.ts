import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Hono } from "hono";
import * as z from "zod";
import { GUEST_SPEAKER } from "../engine/fixture/access.ts";
import { isHookName } from "../engine/hooks/schemas.ts";
import { parseJson } from "../engine/text.ts";
import type { JsonObject } from "../engine/transcript.ts";
import { limitRequestBody } from "../platform/body-limit.ts";
import { type HttpListener, startHttpServer } from "../platform/listen.ts";
import { createToolNameMap } from "../providers/tool-names.ts";
import { CallError } from "../providers/types.ts";
import { TOKEN_HEADER } from "../sandbox/protocol.ts";
import { createSample, type SampleOptions } from "./index.ts";
import type { ToolServer } from "./tool-loop.ts";
import { anthropicFormat } from "./wire/anthropic.ts";
import { openaiFormat } from "./wire/openai.ts";

export interface ServeOptions extends SampleOptions {
  /** Default: an ephemeral port. */
  port?: number;
  /** A delay added to every response, to simulate model latency. */
  latencyMs?: number;
  /** The agent runs its own tool loop against this MCP server. */
  sandbox?: ToolServer;
}

/** Identifies the speaker, for an endpoint whose `identity` sets this header to `{user_id}`. */
const USER_HEADER = "x-user-id";

const MAX_BODY_BYTES = 16 * 2 ** 20;

export async function createSampleApp(options: ServeOptions): Promise<Hono> {
  const { fixture, inspections, latencyMs = 0, sandbox } = options;
  const sample = createSample(options);
  const scenarioTools = inspections.flatMap(({ scenarios }) => scenarios.flatMap(({ tools }) => tools));
  const names = createToolNameMap([...fixture.tools, ...scenarioTools].map(({ id }) => id));
  if (sandbox) sample.agent = (await import("./tool-loop.ts")).withToolLoop(sample.agent, sandbox, names);
  const users = new Map(fixture.users.map((user) => [user.id, user]));

  const app = new Hono().use(limitRequestBody({ maxSize: MAX_BODY_BYTES }), async (_context, next) => {
    await next();
    if (latencyMs > 0) await sleep(latencyMs);
  });
  for (const endpointRole of ["agent", "judge"] as const) {
    for (const format of [openaiFormat, anthropicFormat]) {
      app.post(`/${endpointRole}${format.path}`, async (context) => {
        const userId = context.req.header(USER_HEADER);
        const speaker = userId === undefined ? undefined : (users.get(userId) ?? { ...GUEST_SPEAKER, id: userId });
        const id = randomUUID();
        const token = context.req.header(TOKEN_HEADER);
        const headers = token ? { [TOKEN_HEADER]: token } : undefined;
        try {
          const request = format.parseRequest(parseJson(await context.req.text()), names.fromWire);
          const reply = await sample[endpointRole](
            { ...request, speaker, headers, session: id },
            new AbortController().signal,
          );
          return context.json(format.formatReply(reply, id, names.toWire));
        } catch (error) {
          if (!(error instanceof z.ZodError)) throw error;
          return context.json(format.formatError(z.prettifyError(error)), 400);
        }
      });
    }
  }
  app.post("/hooks/:name", async (context) => {
    const name = context.req.param("name");
    if (!isHookName(name)) return context.notFound();
    try {
      const args = parseJson(await context.req.text()) as JsonObject;
      return Response.json(await sample.hooks.call(name, args, context.req.raw.signal));
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      return context.json({ error: error.message }, 400);
    }
  });
  // Replaces Hono's default handler, which would log an error whenever a client disconnects mid-request.
  return app.onError((error, context) =>
    "getResponse" in error ? error.getResponse() : context.json({ error: { message: error.message } }, 500),
  );
}

/** Serves the sample on loopback: `/agent` and `/judge` in OpenAI's and Anthropic's formats, and `/hooks`. */
export const serveSample = async (options: ServeOptions): Promise<HttpListener> =>
  startHttpServer("The sample", (await createSampleApp(options)).fetch, options);
