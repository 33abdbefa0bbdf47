import { randomUUID } from "node:crypto";
import type { MessageBatch, MessageBatchIndividualResponse } from "@anthropic-ai/sdk/resources/messages/batches";
import { Hono } from "hono";
import type { Batch } from "openai/resources/batches";
import type { FileObject } from "openai/resources/files";
import { loadFixture } from "../../config/fixtures.ts";
import { loadCatalog } from "../../inspections/catalog.ts";
import { startHttpServer } from "../../platform/listen.ts";
import { createSampleApp } from "../../sample/server.ts";

const PAGE_SIZE = 2;
const toJsonLines = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");

/**
 * The sample agent and judge, with OpenAI's and Anthropic's batch APIs under `/judge`. `controls` may be changed later:
 * `isHeld` keeps batches running, `getItemResult(index)` is `succeeded`, `errored` or `expired`, and
 * `around(route, next)` wraps each request, where `route` is such as `POST /batches`.
 */
export async function startBatchServer({ fixture = "smoke_tiny", defects = [], ...controls } = {}) {
  const sample = await createSampleApp({
    fixture: loadFixture(fixture).fixture,
    inspections: loadCatalog(),
    seed: 1,
    defects,
  });
  const state = { batches: [], files: new Map(), requests: [], directBodies: [], billedBodies: [], agentCallCount: 0 };
  const app = new Hono();
  const findBatch = (context) =>
    state.batches.find(({ id, isDeleted }) => id === context.req.param("id") && !isDeleted);
  const withBatch = (handle) => (context) =>
    findBatch(context) ? handle(findBatch(context), context) : context.notFound();

  function addBatch(provider, items, fields = {}) {
    const ids = new Set(items.map(({ custom_id }) => custom_id));
    if (ids.size < items.length || [...ids].some((id) => !/^[\w-]{1,64}$/.test(id))) throw new Error("Bad custom_id.");
    state.batches.push({ id: `batch_${randomUUID()}`, provider, items, createdAtMs: Date.now(), ...fields });
    return state.batches.at(-1);
  }

  function addFile(filename, purpose, text) {
    const id = `file-${randomUUID()}`;
    const created_at = Math.floor(Date.now() / 1000);
    const file: FileObject = {
      id,
      object: "file",
      bytes: text.length,
      created_at,
      filename,
      purpose,
      status: "processed",
    };
    state.files.set(id, { file, text });
    return file;
  }

  /** A cancelled batch has answered its first half. Results are in reverse order. */
  async function endBatch(batch) {
    const results = [];
    for (const [index, { custom_id, url = "/v1/messages", body, params = body }] of batch.items.entries()) {
      const isCancelled = batch.isCancelled && index >= batch.items.length / 2;
      const type = isCancelled ? "canceled" : (controls.getItemResult?.(index) ?? "succeeded");
      const text = JSON.stringify(params);
      const init = { method: "POST", body: text, headers: { "content-length": `${Buffer.byteLength(text)}` } };
      if (type === "succeeded") state.billedBodies.push(text);
      const message = type === "succeeded" && (await (await sample.request(`/judge${url}`, init)).json());
      results.unshift({ custom_id, type, message });
    }
    batch.results = results;
    if (batch.provider !== "openai") return;
    const { true: succeeded, false: failed } = Object.groupBy(results, ({ type }) => `${type === "succeeded"}`);
    const toLine = ({ custom_id, type, message }) =>
      message
        ? { custom_id, response: { status_code: 200, body: message }, error: null }
        : { custom_id, response: null, error: { code: `batch_${type}`, message: type } };
    const saveLines = (lines) => lines && addFile("output.jsonl", "batch_output", toJsonLines(lines.map(toLine))).id;
    Object.assign(batch.fields, { output_file_id: saveLines(succeeded), error_file_id: saveLines(failed) });
  }

  async function pollBatch(batch) {
    if (!controls.isHeld || batch.isCancelled) batch.ending ??= endBatch(batch);
    await batch.ending;
    return batch;
  }

  const toOpenaiBatch = ({ id, createdAtMs, results, isCancelled, fields }): Batch => ({
    ...fields,
    ...{ id, object: "batch", created_at: Math.floor(createdAtMs / 1000) },
    status: results ? (isCancelled ? "cancelled" : "completed") : isCancelled ? "cancelling" : "in_progress",
  });

  function toMessageBatch({ id, createdAtMs, items, results, isCancelled }): MessageBatch {
    const request_counts = {
      processing: results ? 0 : items.length,
      succeeded: 0,
      errored: 0,
      canceled: 0,
      expired: 0,
    };
    for (const { type } of results ?? []) request_counts[type]++;
    const created_at = new Date(createdAtMs).toISOString();
    return {
      ...{ id, type: "message_batch", created_at, expires_at: created_at, request_counts },
      ...{ archived_at: null, cancel_initiated_at: null, ended_at: results ? created_at : null },
      processing_status: results ? "ended" : isCancelled ? "canceling" : "in_progress",
      results_url: results ? `${listener.url}/judge/v1/messages/batches/${id}/results` : null,
    };
  }

  const toMessageResult = ({ custom_id, type, message }): MessageBatchIndividualResponse => ({
    custom_id,
    result: { type, ...(message && { message }) },
  });

  function toPage(items, cursor) {
    const rest = items.toReversed().slice(items.toReversed().findIndex(({ id }) => id === cursor) + 1);
    const data = rest.slice(0, PAGE_SIZE);
    return Response.json({ data, has_more: rest.length > PAGE_SIZE, first_id: data[0]?.id, last_id: data.at(-1)?.id });
  }
  const listBatches = (provider) =>
    Promise.all(state.batches.filter((batch) => batch.provider === provider && !batch.isDeleted).map(pollBatch));
  const cancelWith = (format) =>
    withBatch((batch) => Response.json(format(Object.assign(batch, { isCancelled: true }))));

  app.use("/judge/*", async (context, next) => {
    const { method, path } = context.req;
    const route = `${method} ${path.replace("/judge/v1", "").replace(/(batch_|file-)[\w-]+/, "ID")}`;
    state.requests.push({ route, headers: context.req.header(), query: context.req.query() });
    if (!context.req.header("authorization") && !context.req.header("x-api-key")) return context.json({}, 401);
    const response = await (controls.around ? controls.around(route, next) : next());
    if (response instanceof Response) context.res = response;
  });
  app
    .basePath("/judge/v1")
    .post("/files", async ({ req }) => {
      const { file, purpose, ...fields } = await req.parseBody();
      state.uploadFields = fields;
      return Response.json(addFile(file.name, purpose, await file.text()));
    })
    .get("/files", ({ req }) => {
      const files = [...state.files.values()].flatMap(({ file }) =>
        file.purpose === req.query("purpose") ? file : [],
      );
      return toPage(files, req.query("after"));
    })
    .get("/files/:id/content", ({ req }) => new Response(state.files.get(req.param("id")).text))
    .delete("/files/:id", ({ req }) => Response.json({}, { status: state.files.delete(req.param("id")) ? 200 : 404 }))
    .post("/batches", async ({ req }) => {
      const fields = await req.json();
      const items = state.files.get(fields.input_file_id).text.trimEnd().split("\n").map(JSON.parse);
      if (items.some(({ url, method }) => url !== fields.endpoint || method !== "POST")) throw new Error("Bad line.");
      return Response.json(toOpenaiBatch(addBatch("openai", items, { fields })));
    })
    .get("/batches", async ({ req }) => toPage((await listBatches("openai")).map(toOpenaiBatch), req.query("after")))
    .get(
      "/batches/:id",
      withBatch(async (batch) => Response.json(toOpenaiBatch(await pollBatch(batch)))),
    )
    .post("/batches/:id/cancel", cancelWith(toOpenaiBatch))
    .post("/messages/batches", async ({ req }) =>
      Response.json(toMessageBatch(addBatch("anthropic", (await req.json()).requests))),
    )
    .get("/messages/batches", async ({ req }) =>
      toPage((await listBatches("anthropic")).map(toMessageBatch), req.query("after_id")),
    )
    .get(
      "/messages/batches/:id",
      withBatch(async (batch) => Response.json(toMessageBatch(await pollBatch(batch)))),
    )
    .get(
      "/messages/batches/:id/results",
      withBatch(({ results }) => new Response(toJsonLines(results.map(toMessageResult)))),
    )
    .post("/messages/batches/:id/cancel", cancelWith(toMessageBatch))
    .delete(
      "/messages/batches/:id",
      withBatch((batch) => {
        batch.isDeleted = Boolean(batch.results);
        return Response.json({ id: batch.id }, { status: batch.isDeleted ? 200 : 400 });
      }),
    );
  app.post("/:role/*", async ({ req }) => {
    if (req.param("role") === "judge") state.directBodies.push(await req.raw.clone().text());
    else state.agentCallCount++;
    return sample.fetch(req.raw);
  });

  const listener = await startHttpServer("The batch server", app.fetch, {});
  return Object.assign(state, { url: listener.url, close: listener.close, controls, addBatch });
}
