import { isAbsolute, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { stringify } from "yaml";
import { UserError } from "../../engine/errors.ts";
import { resolvePackagePath } from "../../platform/package-files.ts";

/** The inputs of `remit setup`, from flags or from prompts. */
export interface Answers {
  provider?: string;
  endpoint?: string;
  model?: string;
  vendor?: string;
  apiKeyEnv?: string;
  authMethod?: string;
  hooks?: string;
  contained?: boolean;
  name?: string;
  fixture?: string;
  suite?: string;
  judgeProvider?: string[];
  judgeModel?: string[];
  judgeEndpoint?: string[];
  judgeApiKeyEnv?: string[];
  judgeVendor?: string[];
  mode?: string;
  evalMode?: string;
}

const omitEmpty = (fields: Record<string, unknown>): Record<string, unknown> =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value));

/** A relative path if Remit is installed under `cwd`, so that the reference also works in a clone of the project. */
function getSchemaReference(cwd: string): string {
  const path = resolvePackagePath("schemas/config.schema.json");
  const relativePath = relative(cwd, path);
  return relativePath.startsWith("..") || isAbsolute(relativePath)
    ? pathToFileURL(path).href
    : `./${relativePath.replaceAll("\\", "/")}`;
}

export function renderConfig(answers: Answers, cwd: string): string {
  const { judgeProvider = [], judgeModel = [], judgeEndpoint = [], judgeApiKeyEnv = [], judgeVendor = [] } = answers;
  if ([judgeModel, judgeEndpoint, judgeApiKeyEnv, judgeVendor].some((values) => values.length > judgeProvider.length))
    throw new UserError("Each --judge flag needs a --judge-provider: they are paired by position.");
  const judges = judgeProvider.map((provider, index): [string, object] => [
    `judge-${index + 1}`,
    omitEmpty({
      provider,
      url: judgeEndpoint[index],
      model: judgeModel[index],
      vendor: judgeVendor[index],
      api_key_env: judgeApiKeyEnv[index],
    }),
  ]);
  const name = answers.name || "my-agent";
  if (judges.some(([judge]) => judge === name)) throw new UserError(`A judge is named ${name}. Choose another --name.`);

  const { provider, endpoint: url, model, vendor, fixture, hooks, contained, suite, mode } = answers;
  const endpoint = omitEmpty({
    ...{ provider: provider || "http", url, model, vendor },
    ...{ api_key_env: answers.apiKeyEnv, auth_method: answers.authMethod },
  });
  const agent = omitEmpty({
    ...{ endpoint: name, fixture, hooks, contained, suite },
    ...{ judges: judges.length > 0 && judges.map(([judge]) => judge), mode, eval_mode: answers.evalMode },
  });
  return [
    `# yaml-language-server: $schema=${getSchemaReference(cwd)}`,
    "# This file names key variables and holds no key. Set them in the environment or in .env.",
    stringify({ endpoints: Object.fromEntries([[name, endpoint], ...judges]), agents: { [name]: agent } }),
  ].join("\n");
}
