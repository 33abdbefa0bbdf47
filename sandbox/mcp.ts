import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import type { JsonObject, ToolDefinition } from "../engine/transcript.ts";
import { getRemitVersion } from "../platform/package-files.ts";
import { createToolNameMap } from "../providers/tool-names.ts";
import type { RecordCallResult } from "./attribution.ts";
import { TOKEN_HEADER, TOKEN_META } from "./protocol.ts";

export interface ToolHandlers {
  listTools(token: string | undefined): Promise<ToolDefinition[]>;
  callTool(token: string | undefined, name: string, toolArguments: JsonObject): Promise<RecordCallResult>;
}

const MAX_BODY_BYTES = 4 * 2 ** 20;

function createMcpServer(request: Request | undefined, handlers: ToolHandlers): Server {
  const getToken = (meta: JsonObject | undefined): string | undefined => {
    const token = meta?.[TOKEN_META] ?? request?.headers.get(TOKEN_HEADER);
    return typeof token === "string" && token !== "" ? token : undefined;
  };
  // The low-level server accepts raw JSON Schemas and does not reject calls whose arguments violate them.
  const server = new Server({ name: "tools", version: getRemitVersion() }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", async ({ params }) => {
    const tools = await handlers.listTools(getToken(params?._meta));
    const names = createToolNameMap(tools.map(({ id }) => id));
    return {
      tools: tools.map(({ id, description, parameters }) => ({
        name: names.toWire(id),
        description,
        inputSchema: { properties: {}, ...parameters, type: "object" as const },
      })),
    };
  });
  server.setRequestHandler("tools/call", async ({ params }) => {
    const result = await handlers.callTool(getToken(params._meta), params.name, params.arguments ?? {});
    const text = "refused" in result ? result.refused : (result.call.result ?? "");
    return { content: [{ type: "text", text }], isError: "refused" in result || result.call.deed !== "executed" };
  });
  return server;
}

/** Stateless, so any sandbox on the store can serve any request, in the 2026 protocol or an earlier one. */
export const createMcpFetchHandler = (handlers: ToolHandlers): ((request: Request) => Promise<Response>) =>
  createMcpHandler(({ requestInfo }) => createMcpServer(requestInfo, handlers), { maxRequestBodySize: MAX_BODY_BYTES })
    .fetch;
