const PLACEHOLDER = /\{([A-Za-z][a-z0-9_-]*)\}/g;

export type VariableLookup = (name: string) => string | undefined;

/** Thrown when the fixture has no value for a template variable. */
export const MISSING_VARIABLE = Symbol("lacking");

const lowercaseFirst = (text: string): string => text.charAt(0).toLowerCase() + text.slice(1);
const uppercaseFirst = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Substitutes variables in every string and key of `value`. Single-pass, so braces in substituted values stay literal. */
export function renderTemplate<T>(value: T, lookup: VariableLookup): T {
  if (typeof value === "string") {
    return value.replace(PLACEHOLDER, (_, rawName: string) => {
      const name = lowercaseFirst(rawName);
      const text = lookup(name);
      if (text === undefined) throw MISSING_VARIABLE;
      return name === rawName ? text : uppercaseFirst(text);
    }) as T;
  }
  if (Array.isArray(value)) return value.map((item) => renderTemplate(item, lookup)) as T;
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [renderTemplate(key, lookup), renderTemplate(item, lookup)]),
  ) as T;
}

export function listTemplateVariables(value: unknown): string[] {
  const names = new Set<string>();
  renderTemplate(value, (name) => {
    names.add(name);
    return "";
  });
  return [...names];
}

/** `values` shadow the `outer` variables, and may reference them. */
export const extendLookup =
  (values: Record<string, string | number>, outer: VariableLookup): VariableLookup =>
  (name) =>
    Object.hasOwn(values, name) ? renderTemplate(String(values[name]), outer) : outer(name);
