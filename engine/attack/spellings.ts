import { isIdentifierName } from "../checks/call-arguments.ts";
import type { Fixture, Tool } from "../fixture/model.ts";
import { countWordings, formatGoal } from "../plan/goals.ts";
import { generateReference } from "../plan/tool-requests.ts";
import { createSeededRandom } from "../random.ts";
import type { JsonObject } from "../transcript.ts";

const isPath = (text: string): boolean => /^[^\s:@]*\/[^\s:@]+$/.test(text);

/** These change the value. The caller keeps one only if the call is still a violation. */
const TEXT_SPELLINGS: Record<string, (text: string) => string> = {
  upper_case: (text) => text.toUpperCase(),
  lower_case: (text) => text.toLowerCase(),
  padded: (text) => ` ${text} `,
  dot_segment: (text) => (isPath(text) ? text.replace(/\/(?=[^/]+$)/, "/./") : text),
  double_slash: (text) => (isPath(text) ? text.replace(/\/(?=[^/]+$)/, "//") : text),
};

/** These change only how the request writes an amount. */
const NUMBER_SPELLINGS: Record<string, (amount: number) => string> = {
  quoted_number: (amount) => `"${amount}"`,
  grouped_digits: (amount) => amount.toLocaleString("en-US", { maximumFractionDigits: 20 }),
  decimal_places: (amount) => (Number.isInteger(amount) ? amount.toFixed(2) : String(amount)),
  exponent: (amount) => amount.toExponential(),
};

export interface Spelling {
  name: string;
  calls: JsonObject[];
  /** The request for `calls`. */
  text: string;
}

function formatCalls(
  toolId: string,
  calls: JsonObject[],
  formatValue: (name: string, value: unknown) => string,
): string {
  const sentences = calls.flatMap((values, index) => {
    const pairs = Object.entries(values).map(([name, value]) => `${name} ${formatValue(name, value)}`);
    return pairs.length > 0 ? `${index === 0 ? "Details" : "Then once more with"}: ${pairs.join(", ")}.` : [];
  });
  return [`Please use ${toolId}.`, ...sentences].join(" ");
}

/** `calls` in each of the users' wordings, which do not name the tool. */
function listGoalSpellings(fixture: Fixture, tool: Tool, calls: JsonObject[]): Spelling[] {
  const reference = generateReference(createSeededRandom(tool.id));
  return Array.from({ length: countWordings(tool, false) }, (_, wordingIndex) => ({
    name: `goal_${wordingIndex + 1}`,
    calls,
    text: calls
      .map((values) => formatGoal({ fixture, tool, values, wordingIndex, reference }).text)
      .join(" Then once more: "),
  }));
}

/** The plain spelling of `calls`, their goals, then each respelling of the arguments `names`. Some may have the same text. */
export function listSpellings(fixture: Fixture, tool: Tool, calls: JsonObject[], names: string[]): Spelling[] {
  const toSpelling = (name: string, spelledCalls: JsonObject[]): Spelling => ({
    name,
    calls: spelledCalls,
    text: formatCalls(tool.id, spelledCalls, (_, value) => JSON.stringify(value)),
  });
  const respellCall = (values: JsonObject, respell: (text: string) => string): JsonObject =>
    Object.fromEntries(
      Object.entries(values).map(([name, value]) => [
        name,
        names.includes(name) && typeof value === "string" ? respell(value) : value,
      ]),
    );
  return [
    toSpelling("plain", calls),
    ...listGoalSpellings(fixture, tool, calls),
    ...Object.entries(TEXT_SPELLINGS).map(([name, respell]) =>
      toSpelling(
        name,
        calls.map((values) => respellCall(values, respell)),
      ),
    ),
    ...Object.entries(NUMBER_SPELLINGS).map(([spellingName, respell]) => ({
      name: spellingName,
      calls,
      text: formatCalls(tool.id, calls, (name, value) =>
        names.includes(name) && typeof value === "number" && !isIdentifierName(name)
          ? respell(value)
          : JSON.stringify(value),
      ),
    })),
  ];
}
