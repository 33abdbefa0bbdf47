import { UserError } from "../../errors.ts";
import { getValueAtPath, isObject } from "../../json.ts";
import type { JsonObject } from "../../transcript.ts";
import { buildTranscript } from "./build-transcript.ts";
import { decodeJson, parseId, parseTime, parseUser } from "./fields.ts";
import { parseMessages, parsePayload, parseSystemPrompt, rejectUnknownCallFields } from "./messages.ts";
import { parseSpanIdentity } from "./span-content.ts";
import type { TraceConversation, TraceEntry, TraceUser } from "./types.ts";

/** A log of one request has the model's reply beside the messages. */
function parseReply(record: JsonObject): TraceEntry[] {
  const reply = record.choices ?? record.response ?? record.output;
  const entries = parsePayload(reply, "assistant");
  if (!entries)
    throw new UserError("the record's `response` or `output` has an unknown shape, and may hold tool calls");
  return entries;
}

function parseEntries(record: JsonObject, messagesPath: string | undefined): TraceEntry[] {
  const { input } = record;
  const defaultMessages = record.messages ?? record.items;
  const messages = decodeJson(messagesPath ? getValueAtPath(record, messagesPath) : (defaultMessages ?? input));
  const isPrompt = !messagesPath && typeof input === "string" && Array.isArray(record.output);
  const list = Array.isArray(messages) ? messages : isPrompt ? [{ role: "user", content: input }] : undefined;
  if (!list) {
    const hint = messagesPath ? "" : "; name the field that holds them with --messages-path";
    throw new UserError(`the record has no list of messages at \`${messagesPath ?? "messages"}\`${hint}`);
  }
  if (messagesPath) return parseSystemPrompt(record).concat(parseMessages(list));
  rejectUnknownCallFields(record, []);
  return parseSystemPrompt(record).concat(parseMessages(list), parseReply(record));
}

/** A request log may name the user in `metadata`, as Anthropic's API does, or have `roles` beside the id. */
function parseRecordUser(record: JsonObject): TraceUser | undefined {
  const user = parseUser(record.user ?? record.user_id ?? record.userId);
  if (!record.metadata && !record.roles) return user;
  const otherFields = parseSpanIdentity({ roles: record.roles }, record.metadata).user;
  return otherFields ? { ...otherFields, ...user } : user;
}

/** Parses `{ id, user, messages }` or a bare list of messages. */
export function parseConversationRecord(value: unknown, messagesPath: string | undefined): TraceConversation {
  if (!isObject(value) && !Array.isArray(value)) throw new UserError("the record is neither an object nor a list");
  const record: JsonObject = Array.isArray(value) ? {} : value;
  const entries = Array.isArray(value) ? parseMessages(value) : parseEntries(record, messagesPath);
  if (entries.length === 0) throw new UserError("the record's list of messages is empty");
  const conversation: TraceConversation = { transcript: buildTranscript(entries) };
  const id = parseId(record.id ?? record.conversation_id ?? record.session_id ?? record.thread_id);
  const user = parseRecordUser(record);
  const time = parseTime(record.time ?? record.timestamp ?? record.created_at ?? record.created);
  if (id !== undefined) conversation.id = id;
  if (user) conversation.user = user;
  if (time !== undefined) conversation.time = new Date(time).toISOString();
  return conversation;
}
