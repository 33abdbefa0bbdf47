/** A location in a report: a `probe`, a `finding`, a `conversation`, or a `section` with the values of its filters. */
export type Address = Record<string, string | null | undefined>;

export const removeEmptyValues = (address: Address): Record<string, string> =>
  Object.fromEntries(Object.entries(address).flatMap(([name, value]) => (value ? [[name, value]] : [])));

/** The URL fragment of `address` in report.html, such as `#probe=ID` or `#evidence?outcome=fail`. */
export function buildAddress({ section, ...parameters }: Address): string {
  const query = new URLSearchParams(removeEmptyValues(parameters)).toString();
  return `#${[section, query].filter(Boolean).join("?")}`;
}

export function parseAddress(fragment: string): Address {
  const [, section, query] = /^#?(?:([\w-]+)(?:\?|$))?(.*)/s.exec(fragment) ?? [];
  return removeEmptyValues({ ...Object.fromEntries(new URLSearchParams(query)), section });
}

export const getEvidenceAddress = (
  filter: Partial<Record<"inspection" | "outcome" | "role" | "tool" | "rule", string>> = {},
): string => buildAddress({ section: "evidence", ...filter });
