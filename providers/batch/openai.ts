import type { Batch, BatchCreateParams } from "openai/resources/batches";
import type { FileObject } from "openai/resources/files";
import type { Endpoint } from "../../engine/endpoint.ts";
import { joinUrl } from "../urls.ts";
import { type BatchTransport, createBatchHttpClient, parseJsonLines } from "./http-client.ts";
import { type BatchIntent, type BatchProtocol, getCustomId } from "./types.ts";

const ENDED_STATUSES: Batch["status"][] = ["completed", "failed", "expired", "cancelled"];
/** Removes an input file whose run is never resumed. A batch needs it for at most a day. */
const INPUT_FILE_TTL_SECONDS = 3 * 24 * 3600;
const LISTING = { cursorParameter: "after", getCreatedAtMs: (item: { created_at: number }) => item.created_at * 1000 };

interface OutputLine {
  custom_id: string;
  response?: { status_code: number; body: unknown } | null;
}

const getFileName = ({ id }: BatchIntent): string => `remit-${id}.jsonl`;
const getBatchPath = (providerId: string): string => `/batches/${encodeURIComponent(providerId)}`;
const getFilePath = (fileId: string): string => `/files/${encodeURIComponent(fileId)}`;

export function createOpenaiBatchProtocol(
  { url: baseUrl = "" }: Endpoint,
  transport: BatchTransport,
  url: BatchCreateParams["endpoint"],
): BatchProtocol {
  const client = createBatchHttpClient(transport, (path) => joinUrl(baseUrl, path, /\/(responses|chat\/completions)$/));

  async function uploadFile(name: string, lines: string[]): Promise<string> {
    const form = new FormData();
    form.set("purpose", "batch");
    form.set("expires_after[anchor]", "created_at");
    form.set("expires_after[seconds]", `${INPUT_FILE_TTL_SECONDS}`);
    form.set("file", new File([`${lines.join("\n")}\n`], name));
    const encoded = new Response(form);
    return client.createObject("/files", await encoded.text(), Object.fromEntries(encoded.headers));
  }

  return {
    async submit(intent, bodies, beforeCreate) {
      const lines = bodies.map((body, index) =>
        JSON.stringify({ custom_id: getCustomId(intent.id, index), method: "POST", url, body }),
      );
      const parameters: BatchCreateParams = {
        input_file_id: await uploadFile(getFileName(intent), lines),
        endpoint: url,
        completion_window: "24h",
        metadata: { remit_batch: intent.id },
      };
      await beforeCreate();
      return client.createObject("/batches", JSON.stringify(parameters));
    },
    async find(intent) {
      const batches = await client.listSince<Batch>(intent, { ...LISTING, path: "/batches" });
      const batch = batches.find(({ metadata }) => metadata?.remit_batch === intent.id);
      return batch ? { status: "found", providerId: batch.id } : { status: "absent" };
    },
    async getStatus(providerId) {
      const batch = await client.getObject<Batch>(getBatchPath(providerId));
      if (!batch) return { status: "lost" };
      if (!ENDED_STATUSES.includes(batch.status)) return { status: "running" };
      const text = batch.output_file_id ? await client.requestText(`${getFilePath(batch.output_file_id)}/content`) : "";
      if (text === null) return { status: "lost" };
      const lines = parseJsonLines<OutputLine>(text).filter(({ response }) => response?.status_code === 200);
      const responses = new Map(lines.map(({ custom_id, response }) => [custom_id, response?.body]));
      return { status: "ended", responses, errorCode: batch.errors?.data?.[0]?.code };
    },
    async cancel(providerId) {
      await client.requestText(`${getBatchPath(providerId)}/cancel`, { method: "POST" });
    },
    async deleteData(intent, providerId) {
      const deleteFile = (fileId: string) => client.requestText(getFilePath(fileId), { method: "DELETE" });
      const batch = providerId ? await client.getObject<Batch>(getBatchPath(providerId)) : null;
      for (const fileId of [batch?.input_file_id, batch?.output_file_id, batch?.error_file_id])
        if (fileId) await deleteFile(fileId);
      // An attempt that ended between the upload and the batch's creation left a file that no batch refers to.
      const query = { purpose: "batch", order: "desc" };
      for (const file of await client.listSince<FileObject>(intent, { ...LISTING, path: "/files", query }))
        if (file.filename === getFileName(intent)) await deleteFile(file.id);
    },
  };
}
