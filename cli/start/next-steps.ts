import { AUTO_JUDGES, PROVIDERS } from "../../providers/provider-table.ts";

type Environment = Record<string, string | undefined>;

/** Quotes `path` as one shell argument that cannot be parsed as a flag. */
function quoteShellPath(path: string): string {
  const safePath = path.startsWith("-") ? `./${path}` : path;
  return /^[\w./-]+$/.test(safePath) ? safePath : `'${safePath.replaceAll("'", "'\\''")}'`;
}

export const formatValidateCommand = (path: string): string => `remit validate ${quoteShellPath(path)}`;

/** Lists the names of the key variables set in `env`, never their values, and suggests a run command. */
export function formatNextSteps(path: string, env: Environment): string {
  const isSet = (name: string): boolean => Boolean(env[name]?.trim());
  const setKeyVariables = [...new Set(Object.values(PROVIDERS).flatMap(({ keys }) => keys))].filter(isSet);
  const judges = Object.entries(PROVIDERS)
    .filter(([, { judge, keys }]) => judge && keys.some(isSet))
    .map(([name]) => name);
  const judge = AUTO_JUDGES.find((name) => judges.includes(name)) ?? judges[0];
  const runArguments = judge
    ? `--provider http --endpoint http://localhost:8000/v1 --judge-provider ${judge}   # with your agent's URL`
    : "--provider mock   # a scripted agent and judge, which need no key";
  return [
    setKeyVariables.length > 0
      ? `Provider keys found: ${setKeyVariables.join(", ")}.`
      : "No provider key found. A real judge needs one, such as ANTHROPIC_API_KEY or OPENAI_API_KEY.",
    "",
    "Next:",
    `  ${formatValidateCommand(path)}`,
    `  remit run --fixture ${quoteShellPath(path)} ${runArguments}`,
  ].join("\n");
}
