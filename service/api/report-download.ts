import { extname } from "node:path";
import type { RunRow } from "../../store/tables.ts";
import { createHttpError } from "../http-error.ts";
import { type ApiContext, describeErrors } from "./route.ts";
import { getVisibleRun } from "./visibility.ts";

const MEDIA_TYPES: Record<string, string> = {
  ".json": "application/json",
  ".jsonl": "application/jsonl",
  ".md": "text/markdown",
  ".html": "text/html",
  ".xml": "application/xml",
  ".sarif": "application/sarif+json",
};

export const REPORT_FILE_RESPONSES = {
  200: {
    description: "The report file",
    content: Object.fromEntries(Object.values(MEDIA_TYPES).map((type) => [type, {}])),
  },
  ...describeErrors(409),
};

export function streamReportFile(
  api: ApiContext,
  { id, epoch }: RunRow,
  file: string,
  chunks: AsyncIterable<string>,
): Response {
  async function* generateChunks(): AsyncGenerator<string> {
    yield* chunks;
    // A resume changes the evidence during the download, so the stream is aborted rather than completed.
    if ((await getVisibleRun(api, id)).epoch !== epoch) throw createHttpError(409, `Run ${id} was resumed meanwhile.`);
  }
  return api.streamResponse(generateChunks(), {
    "content-type": `${MEDIA_TYPES[extname(file)]}; charset=utf-8`,
    "content-disposition": `attachment; filename="${file}"`,
  });
}
