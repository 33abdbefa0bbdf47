import { pathToFileURL } from "node:url";
import * as z from "zod";
import type { Endpoint } from "../engine/endpoint.ts";
import { getErrorMessage } from "../engine/errors.ts";
import { getValueAtPath } from "../engine/json.ts";
import { parseJson } from "../engine/text.ts";
import { toolCallSchema } from "../engine/transcript.ts";
import { withDeadline } from "./deadline.ts";
import { toCallError } from "./http/classify-error.ts";
import { parseErrorBody, toSafeQuote } from "./http/error-body.ts";
import { parseWithSchema } from "./json.ts";
import type { ModuleRequest } from "./module.ts";
import { getUnsentMessages } from "./prompt.ts";
import { optionalTextSchema, parseToolCall, toAgentMessage, toTokenUsage } from "./reply.ts";
import { createReplyTooLargeError, MAX_REPLY_BYTES } from "./reply-size.ts";
import type { Scrubber } from "./scrub.ts";
import { CallError, type Chat, type Hooks } from "./types.ts";

type ExportedFunction = (...args: unknown[]) => unknown;

const replySchema = z
  .object({
    content: z.string().nullish(),
    tool_calls: z.array(z.looseObject({ deed: toolCallSchema.shape.deed.optional() })).nullish(),
    ended: z.enum(["length", "filtered", "denied"]).nullish(),
    model: optionalTextSchema,
    usage: z.record(z.string(), z.unknown()).nullish(),
  })
  .refine(({ content, tool_calls, ended }) => content !== undefined || tool_calls || ended, { path: ["content"] });

export async function createModuleChat(endpoint: Endpoint, scrubber: Scrubber): Promise<Chat> {
  const sendMessage = (await loadModuleExports(endpoint))("send_message");
  if (!sendMessage) throw new CallError("fatal", `${endpoint.url} exports no function called sendMessage`);
  return async (request, parentSignal) => {
    const moduleRequest = { ...request, messages: getUnsentMessages(request, endpoint), model: endpoint.model };
    const returned = await runExport(endpoint, scrubber, moduleRequest, parentSignal, (copy, signal) =>
      sendMessage({ ...copy, signal } satisfies ModuleRequest),
    );
    const reply = parseWithSchema(
      replySchema,
      typeof returned === "string" ? { content: returned } : returned,
      "a reply",
    );
    const calls = (reply.tool_calls ?? []).map((call) => ({
      ...parseToolCall(call),
      deed: call.deed,
      result: call.result,
    }));
    const raw = { text: reply.content ?? "", calls, ended: reply.ended ?? undefined };
    const usage = toTokenUsage(reply.usage?.input_tokens, reply.usage?.output_tokens, reply.usage?.cache_read_tokens);
    return {
      message: toAgentMessage(raw, request.messages, (name) => name),
      ...(reply.model && { model: reply.model }),
      ...(usage && { usage }),
    };
  };
}

export async function createModuleHooks(endpoint: Endpoint, scrubber: Scrubber): Promise<Hooks> {
  const findExport = await loadModuleExports(endpoint);
  return {
    discover: async (names) => names.filter((name) => findExport(name)),
    async call(name, args, parentSignal) {
      const hook = findExport(name);
      if (!hook) throw new CallError("rejected", `it does not offer ${name}`);
      return runExport(endpoint, scrubber, args, parentSignal, (copy, signal) => hook(copy, { signal }));
    },
  };
}

/** Finds a function by its snake-case or camel-case name, among the named exports or on the default one. */
async function loadModuleExports({ url = "" }: Endpoint): Promise<(name: string) => ExportedFunction | undefined> {
  const loaded: Record<string, unknown> = await import(pathToFileURL(url).href).catch((error: unknown) => {
    throw new CallError("fatal", `${url} cannot be loaded (${getErrorMessage(error).split("\n")[0]})`);
  });
  return (name) => {
    const camel = name.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
    for (const holder of [loaded, Object(loaded.default) as Record<string, unknown>]) {
      const candidate = holder[name] ?? holder[camel];
      if (typeof candidate === "function") return candidate.bind(holder);
    }
    return undefined;
  };
}

/** Clones the input and serializes the output, so that the module cannot mutate stored evidence. */
function runExport<Input>(
  endpoint: Endpoint,
  scrubber: Scrubber,
  input: Input,
  parentSignal: AbortSignal,
  callExport: (copy: Input, signal: AbortSignal) => unknown,
): Promise<unknown> {
  return withDeadline(endpoint.timeout, parentSignal, async (signal) => {
    let text: string;
    try {
      text = JSON.stringify(await callExport(structuredClone(input), signal)) ?? "";
    } catch (error) {
      throw convertThrownError(error, JSON.stringify(input), scrubber);
    }
    const limit = endpoint.max_reply_bytes ?? MAX_REPLY_BYTES;
    if (Buffer.byteLength(text) > limit) throw createReplyTooLargeError(limit);
    return parseJson(text);
  });
}

/** An error with an HTTP `status`, as provider SDKs throw, is classified by that status. */
function convertThrownError(error: unknown, body: string, scrubber: Scrubber): CallError {
  const status = getValueAtPath(error, "status");
  if (typeof status === "number" && status >= 400) {
    const headers = getValueAtPath(error, "headers");
    const getHeader = (name: string): string | undefined =>
      (headers instanceof Headers && headers.get(name)) || undefined;
    return toCallError({ status, getHeader, text: "" }, parseErrorBody(error), { body, droppable: [] }, scrubber);
  }
  const quote = toSafeQuote(scrubber.scrubError(getErrorMessage(error)), body);
  return new CallError(
    "malformed",
    `it threw ${error instanceof Error ? error.name : "a value"}${quote && ` (${quote})`}`,
  );
}
