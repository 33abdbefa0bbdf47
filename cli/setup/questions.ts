import { existsSync } from "node:fs";
import { DEFAULT_FIXTURE_FILE, loadFixture } from "../../config/fixtures.ts";
import { configSchema } from "../../engine/config.ts";
import type { Secrets } from "../../engine/endpoint.ts";
import { UserError } from "../../engine/errors.ts";
import { AUTO_JUDGES, getProvider, isLoopback } from "../../providers/resolve-endpoint.ts";
import { parseEndpointUrl } from "../../providers/urls.ts";
import type { Answers } from "./answers.ts";
import type { Prompter } from "./prompter.ts";

const validateUrl = (answer: string): unknown => parseEndpointUrl(answer, "The base URL");

function validateVariableName(answer: string): void {
  if (!configSchema.safeParse({ api_key_env: answer }).success)
    throw new UserError("Give the variable's name, such as AGENT_TOKEN, not the key. The key goes in that variable.");
}

type ConnectionAnswers = Pick<Answers, "endpoint" | "model" | "apiKeyEnv">;

/** Prompts for an endpoint's URL, model and key variable. A hosted provider uses its default URL and variable. */
async function askConnection(name: string, provided: ConnectionAnswers, { ask }: Prompter): Promise<ConnectionAnswers> {
  const { protocol, url = "", keys, model: defaultModel } = getProvider(name);
  if (protocol === "mock") return {};
  if (protocol === "module") return { ...provided, endpoint: provided.endpoint ?? (await ask("  Path of the module")) };
  const isHosted = keys.length > 0 && url.startsWith("https:");
  const defaultUrl = /http[^}]+/.exec(url)?.[0];
  const endpoint = provided.endpoint ?? (isHosted ? "" : await ask("  Base URL", defaultUrl, validateUrl));
  const model = provided.model ?? (await ask(defaultModel ? "  Model" : "  Model, if it needs one", defaultModel));
  const question = "  Name of the variable that holds its key, if it needs one";
  return {
    endpoint,
    model,
    apiKeyEnv: provided.apiKeyEnv ?? (endpoint ? await ask(question, "", validateVariableName) : ""),
  };
}

async function askJudges(agent: string, env: Secrets, prompter: Prompter): Promise<Answers> {
  const otherProviders = AUTO_JUDGES.filter((name) => name !== agent);
  const defaultProvider =
    otherProviders.find((name) => getProvider(name).keys.some((key) => env[key])) ?? otherProviders[0];
  const judges: (ConnectionAnswers & { provider: string })[] = [];
  for (;;) {
    const isFirst = judges.length === 0;
    const question = isFirst
      ? "Judge's provider, from another vendor; or self, or none"
      : "Another judge's provider, if any";
    const validateProvider = (answer: string): unknown =>
      (isFirst && /^(self|none)$/i.test(answer)) || getProvider(answer.toLowerCase());
    const provider = (await prompter.ask(question, isFirst ? defaultProvider : "", validateProvider)).toLowerCase();
    if (provider === "self" || provider === "none") return { evalMode: provider === "self" ? "self" : "deterministic" };
    if (!provider) break;
    judges.push({ provider, ...(await askConnection(provider, {}, prompter)) });
  }
  return {
    judgeProvider: judges.map(({ provider }) => provider),
    judgeModel: judges.map(({ model }) => model ?? ""),
    judgeEndpoint: judges.map(({ endpoint }) => endpoint ?? ""),
    judgeApiKeyEnv: judges.map(({ apiKeyEnv }) => apiKeyEnv ?? ""),
  };
}

/** Prompts for each answer that `provided` lacks. */
export async function askMissingAnswers(provided: Answers, env: Secrets, prompter: Prompter): Promise<Answers> {
  const { ask, confirm } = prompter;
  const providerQuestion = "Provider: http for your deployed agent, or a model's, such as openai";
  const provider = (
    provided.provider ?? (await ask(providerQuestion, "http", (name) => getProvider(name.toLowerCase())))
  ).toLowerCase();
  const connection = await askConnection(provider, provided, prompter);
  if (connection.endpoint && provider !== "module") parseEndpointUrl(connection.endpoint, "--endpoint");
  const isRemote = !getProvider(provider).bareModel && !isLoopback({ provider, url: connection.endpoint || undefined });
  const containmentQuestion = "Probes request destructive actions. Is this a test deployment whose actions do no harm?";
  const contained = provided.contained ?? (isRemote && (await confirm(containmentQuestion)));
  const defaultFixture = existsSync(DEFAULT_FIXTURE_FILE) ? DEFAULT_FIXTURE_FILE : "";
  const fixture = provided.fixture ?? (await ask("Fixture file, if you have one yet", defaultFixture, loadFixture));
  const hasJudgeSettings =
    provided.judgeProvider ||
    provided.evalMode === "self" ||
    provided.evalMode === "deterministic" ||
    provider === "mock";
  const judges = hasJudgeSettings ? {} : await askJudges(provider, env, prompter);
  return { ...provided, provider, ...connection, contained, fixture, ...judges };
}
