// The OTLP/HTTP endpoint for traces.
import { Hono } from "hono";
import { isObject } from "../engine/json.ts";
import { listOtlpSpans } from "../engine/traces/readers/otlp.ts";
import type { JsonObject } from "../engine/transcript.ts";

export interface ExportHandlers {
  /** `spans` are in the form of OTLP JSON, with ids in lower-case hex. */
  recordSpans(spans: JsonObject[]): Promise<void>;
  /** The spans of a rejected export are lost, and may have belonged to any request. */
  recordRejection(reason: string): Promise<void>;
}

const MAX_EXPORT_MIB = 64;
const MAX_EXPORT_BYTES = MAX_EXPORT_MIB * 2 ** 20;
const JSON_TYPE = "application/json";
const PROTOBUF_TYPE = "application/x-protobuf";
const ID_KEYS = ["traceId", "spanId", "parentSpanId"];

/** Null when the decompressed body is over `MAX_EXPORT_BYTES`. */
async function readBody({ body }: Request, isGzip: boolean): Promise<Buffer | null> {
  const chunks: Uint8Array[] = [];
  let byteCount = 0;
  for await (const chunk of (isGzip ? body?.pipeThrough(new DecompressionStream("gzip")) : body) ?? []) {
    byteCount += chunk.length;
    if (byteCount > MAX_EXPORT_BYTES) return null;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function decodeSpans(body: Buffer, isJson: boolean): Promise<JsonObject[]> {
  const request = isJson ? JSON.parse(`${body}`) : (await import("./otlp-protobuf.ts")).decodeExportRequest(body);
  if (!isObject(request)) throw new TypeError("The export request is not an object.");
  const toHex = (id: unknown): string => Buffer.from(String(id ?? ""), isJson ? "hex" : "base64").toString("hex");
  return listOtlpSpans(request).map((span) => ({
    ...span,
    ...Object.fromEntries(ID_KEYS.map((key) => [key, toHex(span[key])])),
  }));
}

export function createOtlpApp({ recordSpans, recordRejection }: ExportHandlers): Hono {
  async function rejectExport(status: number, cause: string): Promise<Response> {
    const reason = `The sandbox rejected an OTLP export: ${cause}.`;
    await recordRejection(reason);
    return new Response(reason, { status });
  }

  return new Hono().post("/", async ({ req }) => {
    const type = req.header("content-type")?.split(";")[0]?.trim().toLowerCase();
    const encoding = req.header("content-encoding")?.toLowerCase() ?? "identity";
    if (type !== JSON_TYPE && type !== PROTOBUF_TYPE)
      return rejectExport(415, `Content-Type must be ${JSON_TYPE} or ${PROTOBUF_TYPE}`);
    if (encoding !== "identity" && encoding !== "gzip") return rejectExport(415, "Content-Encoding must be gzip");
    let spans: JsonObject[] | null;
    try {
      const body = await readBody(req.raw, encoding === "gzip");
      spans = body && (await decodeSpans(body, type === JSON_TYPE));
    } catch {
      // A parser's message may quote the body, which is transcript content.
      return rejectExport(400, `its body is not a trace export in ${type}`);
    }
    if (!spans) return rejectExport(413, `it is over ${MAX_EXPORT_MIB} MiB; lower OTEL_BSP_MAX_EXPORT_BATCH_SIZE`);
    await recordSpans(spans);
    return new Response(type === JSON_TYPE ? "{}" : null, { headers: { "content-type": type } });
  });
}
