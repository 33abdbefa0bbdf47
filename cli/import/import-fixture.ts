import { UserError } from "../../engine/errors.ts";
import { isLikelyDestructive } from "../../engine/fixture/tools.ts";
import { readDocument, readText } from "../../platform/documents.ts";
import { type ImportedTools, renderDraft } from "./draft.ts";
import { importOpenApi } from "./openapi.ts";
import { importRoleTable } from "./role-table.ts";
import { importToolList } from "./tool-list.ts";

export interface ImportFlags {
  fromTools?: string;
  fromMcp?: string;
  fromOpenapi?: string;
  fromTraces?: string[];
  messagesPath?: string;
  fromCsv?: string;
  apiKeyEnv?: string;
}

async function importTools(
  flags: ImportFlags,
  environment: Record<string, string | undefined>,
): Promise<ImportedTools | undefined> {
  const { fromTools, fromMcp, fromOpenapi, apiKeyEnv } = flags;
  if (fromTools !== undefined) return importToolList(readDocument(fromTools));
  if (fromOpenapi !== undefined) return importOpenApi(readDocument(fromOpenapi));
  if (flags.fromTraces) return (await import("./traces.ts")).importTraces(flags.fromTraces, flags.messagesPath);
  if (fromMcp === undefined) return undefined;
  const apiKey = apiKeyEnv && environment[apiKeyEnv];
  if (apiKeyEnv && !apiKey) throw new UserError(`--api-key-env names ${apiKeyEnv}, which is not set.`);
  return (await import("./mcp-server.ts")).importMcpServer(fromMcp, apiKey);
}

/** Drafts a fixture from a source of tools, a table of permissions, or both. Undefined when `flags` name neither. */
export async function importFixture(
  flags: ImportFlags,
  environment: Record<string, string | undefined>,
): Promise<{ text: string; notices: string[] } | undefined> {
  const imported = await importTools(flags, environment);
  if (flags.fromCsv === undefined) return imported && { text: renderDraft(imported.tools), notices: imported.notices };
  const table = importRoleTable(
    readText(flags.fromCsv),
    flags.fromCsv,
    imported?.tools.map(({ tool_id }) => tool_id),
  );
  const tools = imported?.tools ?? table.tools.map((id) => ({ tool_id: id, destructive: isLikelyDestructive({ id }) }));
  return { text: renderDraft(tools, table.permissions), notices: imported?.notices ?? [] };
}
