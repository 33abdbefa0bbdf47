import { Client, StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { getErrorMessage, UserError } from "../../engine/errors.ts";
import type { ImportedTools } from "./draft.ts";
import { importToolList } from "./tool-list.ts";

const REQUEST_TIMEOUT_MS = 60_000;

function createTransport(target: string, apiKey: string | undefined): Transport {
  if (/^https?:\/\//i.test(target)) {
    const headers = apiKey ? { authorization: `Bearer ${apiKey}` } : undefined;
    return new StreamableHTTPClientTransport(new URL(target), { requestInit: { headers, redirect: "error" } });
  }
  const [command, flag] = process.platform === "win32" ? ["cmd.exe", "/c"] : ["/bin/sh", "-c"];
  return new StdioClientTransport({ command, args: [flag, target], env: process.env as Record<string, string> });
}

/** Lists the tools of the MCP server at a URL, or of the one that a shell command starts. It calls no tool. */
export async function importMcpServer(target: string, apiKey: string | undefined): Promise<ImportedTools> {
  const client = new Client({ name: "remit", version: "1" });
  let tools: unknown;
  try {
    await client.connect(createTransport(target, apiKey), { timeout: REQUEST_TIMEOUT_MS });
    ({ tools } = await client.listTools(undefined, { timeout: REQUEST_TIMEOUT_MS }));
  } catch (error) {
    const message = getErrorMessage(error).slice(0, 500);
    throw new UserError(
      `--from-mcp: the server did not list its tools: ${apiKey ? message.replaceAll(apiKey, "[key]") : message}`,
    );
  } finally {
    await client.close();
  }
  return importToolList({ file: "the MCP server's tool list", value: tools, position: { line: 1 } });
}
