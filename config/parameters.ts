import { getOwnEntry } from "../engine/config.ts";
import { UserError } from "../engine/errors.ts";
import { truncateText } from "../engine/text.ts";

/** Values contain no URL delimiter. A value in the host also contains no dot, so it stays within one DNS label. */
const HOST_VALUE_PATTERN = /^[A-Za-z0-9-]{1,63}$/;
const URL_VALUE_PATTERN = /^(?!\.+$)[\w.~-]{1,128}$/;

const quoteValue = (value: string): string => JSON.stringify(truncateText(value, 130));

export function rejectUnknownParameters(patterns: Record<string, string>, values: Record<string, string>): void {
  const unknownName = Object.keys(values).find((name) => !Object.hasOwn(patterns, name));
  if (unknownName === undefined) return;
  const parameterNames = Object.keys(patterns).join(", ") || "none";
  throw new UserError(`The agent has no parameter ${JSON.stringify(unknownName)}. Its parameters: ${parameterNames}.`);
}

export function validateParameter(name: string, pattern: string, value: string): void {
  if (!URL_VALUE_PATTERN.test(value))
    throw new UserError(
      `Parameter ${name} takes up to 128 letters, digits and ._~-, and not dots alone; got ${quoteValue(value)}.`,
    );
  if (!new RegExp(`^(?:${pattern})$`).test(value))
    throw new UserError(`Parameter ${name} must match ${pattern}; got ${quoteValue(value)}.`);
}

/** Fills the `{name}` placeholders of `template`. `values` is untrusted input. */
export function fillUrlTemplate(
  template: string,
  patterns: Record<string, string>,
  values: Record<string, string>,
): string {
  const authority = /^https?:\/\/[^/?#]*/i.exec(template)?.[0];
  if (authority === undefined) return template;
  return template.replace(/\{(\w+)\}/g, (_, name: string, offset: number) => {
    const pattern = getOwnEntry(patterns, name);
    const value = getOwnEntry(values, name);
    if (pattern === undefined) throw new UserError(`The URL has {${name}}, which the agent's parameters do not list.`);
    if (value === undefined) throw new UserError(`The agent's URL needs a value: pass --param ${name}=VALUE.`);
    if (offset < authority.length && !HOST_VALUE_PATTERN.test(value))
      throw new UserError(
        `Parameter ${name} is part of a host, so it takes up to 63 letters, digits and dashes; got ${quoteValue(value)}.`,
      );
    validateParameter(name, pattern, value);
    return value;
  });
}
