// Parses the scalar fields that all trace formats share.
import { UserError } from "../../errors.ts";
import { isObject, toText } from "../../json.ts";
import { parseJson } from "../../text.ts";
import type { TraceCall, TraceUser } from "./types.ts";

export const parseId = (value: unknown): string | undefined =>
  (typeof value === "string" && value !== "") || typeof value === "number" ? String(value) : undefined;

export const parseIds = (value: unknown): string[] | undefined =>
  Array.isArray(value) ? value.flatMap((item) => parseId(item) ?? []) : undefined;

/** Quotes `value` only if it is an identifier, because an error message must not contain transcript text. */
export const formatIdentifier = (value: unknown): string =>
  typeof value === "string" && /^[\w.-]{1,60}$/.test(value) ? `"${value}"` : value == null ? "(none)" : "(unprintable)";

/** Parses a list or an object that was recorded as JSON text. Any other value is returned unchanged. */
export const decodeJson = (value: unknown): unknown =>
  typeof value === "string" && /^\s*[[{]/.test(value) ? (parseJson(value) ?? value) : value;

export const isEmptyValue = (value: unknown): boolean =>
  !value || (typeof value === "object" && Object.keys(value).length === 0);

export function createCall(id: unknown, name: unknown, rawArguments: unknown): TraceCall {
  if (typeof name !== "string" || name === "") throw new UserError("a tool call has no name");
  // Some instrumentation encodes arguments that are already JSON text a second time.
  const isEncodedTwice = typeof rawArguments === "string" && rawArguments.startsWith('"{');
  const value = decodeJson(isEncodedTwice ? (parseJson(rawArguments) ?? rawArguments) : rawArguments);
  return { id: parseId(id), name, arguments: isObject(value) ? value : toText(value ?? "") };
}

function parseRoles(value: unknown): string[] {
  const roles = decodeJson(value);
  if (typeof roles === "string") return roles.split(",").flatMap((role) => role.trim() || []);
  if (Array.isArray(roles) && roles.every((role) => typeof role === "string")) return roles;
  throw new UserError("the user's `roles` must be a string or a list of strings");
}

/** `value` is an id, or an object whose scalar fields other than `id` and `roles` are attributes. */
export function parseUser(value: unknown): TraceUser | undefined {
  if (value == null || value === "") return undefined;
  if (typeof value === "string" || typeof value === "number") return { id: String(value) };
  if (!isObject(value)) throw new UserError("`user` must be an id or an object");
  const { id: rawId, role, roles = role, attributes, ...otherFields } = value;
  const id = parseId(rawId);
  const entries = Object.entries({ ...otherFields, ...(isObject(attributes) && attributes) })
    .filter(([, field]) => field !== undefined && typeof field !== "object")
    .map(([name, field]) => [name, String(field)]);
  const user = {
    ...(id !== undefined && { id }),
    ...(roles != null && { roles: parseRoles(roles) }),
    ...(entries.length > 0 && { attributes: Object.fromEntries(entries) }),
  };
  return isEmptyValue(user) ? undefined : user;
}

/** Milliseconds since the epoch, from a date or an epoch time in any unit. A date with no offset is in UTC. */
export function parseTime(value: unknown): number | undefined {
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  let time = Number(value);
  if (Number.isNaN(time)) {
    const [, seconds, fraction = "", offset] = /^(.{10}[T ]\d\d:\d\d:\d\d)(\.\d+)?(.*)$/.exec(`${value}`) ?? [];
    // `Date.parse` drops the microseconds, which order the spans of a fast agent.
    time = seconds ? Date.parse(seconds + (offset || "Z")) + Number(`0${fraction}`) * 1000 : Date.parse(`${value}`);
  } else time *= time < 1e11 ? 1000 : time < 1e14 ? 1 : time < 1e17 ? 1e-3 : 1e-6;
  return time > 0 && time < 1e14 ? time : undefined;
}
