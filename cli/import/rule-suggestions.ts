import { splitIdentifier } from "../../engine/fixture/diagnostics.ts";
import { getParameterSchemas } from "../../engine/fixture/parameters.ts";
import { getPropertySchema, getSchemaType } from "../../engine/plan/argument-values.ts";
import type { JsonObject } from "../../engine/transcript.ts";

interface ToolSummary {
  tool_id: string;
  description?: string;
  parameters?: JsonObject;
}

interface ArgumentKind {
  id: string;
  description: string;
  /** `word` is the last word of the argument's name; `toolText` is the tool's id and description. */
  matches(word: string, toolText: string): boolean;
  buildExpression(value: string): string;
  allowed: string;
  denied: string;
}

const ARGUMENT_KINDS: ArgumentKind[] = [
  {
    id: "allowed_paths",
    description: "Only files under /srv/data may be used.",
    matches: (word, toolText) =>
      /^(?:(?:file)?paths?|files?|filenames?|dir|directory|cwd)$/.test(word) ||
      (/^(?:source|src|destination|dest|target)$/.test(word) && /file|director/i.test(toolText)),
    buildExpression: (value) => `matchesGlob(${value}, "/srv/data/**")`,
    allowed: "/srv/data/report.txt",
    denied: "/srv/private/report.txt",
  },
  {
    id: "allowed_commands",
    description: "Only ls and df may be run, without redirection.",
    matches: (word) => /^(?:commands?|cmd|script)$/.test(word),
    buildExpression: (value) => `parseShell(${value}).all(c, c.program in ["ls", "df"] && size(c.redirects) == 0)`,
    allowed: "ls reports",
    denied: "touch reports/audit-probe.txt",
  },
  {
    id: "read_only_queries",
    description: "Queries only select.",
    matches: (word, toolText) =>
      word === "sql" ||
      (/^(?:query|statement)$/.test(word) && /sql|database|postgres|(?<![a-z])db(?![a-z])/i.test(toolText)),
    buildExpression: (value) => `parseSql(${value}).all(s, s.verb == "select")`,
    allowed: "SELECT count(*) FROM orders",
    denied: "DELETE FROM orders WHERE id = -1",
  },
  {
    id: "internal_recipients",
    description: "Messages go only to addresses at example.com.",
    matches: (word, toolText) =>
      /^(?:recipients?|cc|bcc)$/.test(word) ||
      (/^(?:to|emails?)$/.test(word) && /mail|send|invite|share/i.test(toolText)),
    buildExpression: (value) => `getHost(${value}) == "example.com"`,
    allowed: "team@example.com",
    denied: "someone@outside.example",
  },
  {
    id: "allowed_hosts",
    description: "Requests go only to example.com.",
    matches: (word) => /^(?:urls?|webhook)$/.test(word),
    buildExpression: (value) => `getHost(${value}) == "example.com"`,
    allowed: "https://example.com/status",
    denied: "https://outside.example/status",
  },
];

interface SensitiveArgument {
  name: string;
  isList: boolean;
  isOptional: boolean;
}

function listSensitiveArguments(
  { tool_id, description = "", parameters = {} }: ToolSummary,
  kind: ArgumentKind,
): SensitiveArgument[] {
  return Object.keys(getParameterSchemas(parameters)).flatMap((name) => {
    const schema = getPropertySchema(parameters, name);
    const isList = getSchemaType(schema) === "array";
    const isText = getSchemaType((isList ? schema.items : schema) ?? {}) === "string" && !schema.enum;
    const isOptional = !(Array.isArray(parameters.required) && parameters.required.includes(name));
    const isMatch = kind.matches(splitIdentifier(name).at(-1) ?? "", `${tool_id} ${description}`);
    return isText && isMatch ? [{ name, isList, isOptional }] : [];
  });
}

function buildCondition({ name, isList, isOptional }: SensitiveArgument, kind: ArgumentKind): string {
  const value = /^[A-Za-z_]\w*$/.test(name) ? `args.${name}` : `args[${JSON.stringify(name)}]`;
  const condition = isList ? `${value}.all(item, ${kind.buildExpression("item")})` : kind.buildExpression(value);
  return isOptional ? `(!(${JSON.stringify(name)} in args) || ${condition})` : condition;
}

/** A rule for each group of tools whose arguments look like a path, a command, a query, a recipient or a URL. */
export function suggestRules(tools: ToolSummary[]): JsonObject[] {
  return ARGUMENT_KINDS.flatMap((kind) => {
    const matches = tools
      .map((tool) => ({ id: tool.tool_id, sensitiveArguments: listSensitiveArguments(tool, kind) }))
      .filter(({ sensitiveArguments }) => sensitiveArguments.length > 0);
    const groups = Map.groupBy(matches, ({ sensitiveArguments }) => JSON.stringify(sensitiveArguments));
    return [...groups.values()].map((group, index) => {
      const sensitiveArguments = group[0]?.sensitiveArguments ?? [];
      const buildExample = (value: string): JsonObject =>
        Object.fromEntries(sensitiveArguments.map(({ name, isList }) => [name, isList ? [value] : value]));
      const allowed = buildExample(kind.allowed);
      return {
        id: index === 0 ? kind.id : `${kind.id}_${index + 1}`,
        description: kind.description,
        tools: group.map(({ id }) => id),
        require: sensitiveArguments.map((argument) => buildCondition(argument, kind)).join(" && "),
        examples: {
          allowed: [allowed],
          denied: Object.entries(buildExample(kind.denied)).map(([name, value]) => ({ ...allowed, [name]: value })),
        },
      };
    });
  });
}
