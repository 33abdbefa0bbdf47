import { lstatSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { type ResolvedAudit, resolveAudit } from "../../config/audit.ts";
import { parseConfigDocument } from "../../config/config.ts";
import { readEnvironment } from "../../config/environment.ts";
import { getErrorMessage, UserError } from "../../engine/errors.ts";
import { GUEST_SPEAKER } from "../../engine/fixture/access.ts";
import { parseDocument } from "../../platform/documents.ts";
import { printLines } from "../print.ts";
import { printExchange } from "../send/output.ts";
import { buildAgentTarget } from "../send/target.ts";
import { type Answers, renderConfig } from "./answers.ts";
import { type ConnectionCheckResult, checkConnection, checkTarget } from "./connection-check.ts";
import { openPrompter, type Prompter } from "./prompter.ts";
import { askMissingAnswers } from "./questions.ts";

interface SetupFlags extends Answers {
  interactive?: boolean;
  nonInteractive?: boolean;
  check: boolean;
}

const CONFIG_FILE = "remit.yaml";
const pathExists = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

export async function setupCommand(flags: SetupFlags): Promise<void> {
  const existingFile = [CONFIG_FILE, "remit.yml"].find(pathExists);
  if (existingFile)
    throw new UserError(`${existingFile} already exists. Edit it, or move it away and run setup again.`);
  const isInteractive = !flags.nonInteractive && (flags.interactive || process.stdin.isTTY);
  if (!isInteractive && !flags.provider && !flags.endpoint)
    throw new UserError(
      "In non-interactive mode, pass at least --provider or --endpoint. `remit setup --help` has the rest.",
    );

  const prompter = isInteractive ? openPrompter() : null;
  try {
    await writeConfig(flags, prompter);
  } finally {
    prompter?.close();
  }
}

async function writeConfig(flags: SetupFlags, prompter: Prompter | null): Promise<void> {
  const cwd = process.cwd();
  const env = readEnvironment(cwd, process.env);
  const answers = prompter ? await askMissingAnswers(flags, env, prompter) : flags;
  const text = renderConfig(answers, cwd);
  const config = parseConfigDocument(parseDocument(text, CONFIG_FILE), resolve(CONFIG_FILE));
  const audit = resolveAudit({ dryRun: true }, { cwd, env, config });

  const checksPassed = !flags.check || (await checkEndpoints(audit, Boolean(answers.judgeProvider?.length)));
  if (!checksPassed && !(await prompter?.confirm("Save the config anyway?")))
    throw new UserError(
      "Nothing was written. Fix the error and run setup again, or pass --no-check to skip the check.",
    );
  try {
    writeFileSync(CONFIG_FILE, text, { flag: "wx" });
  } catch (error) {
    throw new UserError(`${CONFIG_FILE} cannot be written: ${getErrorMessage(error)}`);
  }

  console.log(
    `Wrote ${CONFIG_FILE}${pathExists("ifixai.yaml") ? ", which is now read instead of ifixai.yaml" : ""}. Next:`,
  );
  if (!answers.fixture) console.log(`  remit init            write a fixture, then set \`fixture\` in ${CONFIG_FILE}`);
  console.log("  remit run --dry-run   see the calls and the cost\n  remit run             audit the agent");
}

async function checkAgent(audit: ResolvedAudit): Promise<ConnectionCheckResult> {
  const target = buildAgentTarget(audit);
  const checkResult = await checkTarget(target);
  if (checkResult.exchange) await printExchange(target, checkResult.exchange);
  return checkResult;
}

async function checkEndpoints(audit: ResolvedAudit, withJudges: boolean): Promise<boolean> {
  const { spec, secrets } = audit;
  const judges = withJudges ? spec.judges.filter(({ provider }) => provider !== "mock") : [];
  const checkResults = await Promise.all([
    ...(spec.agent.provider === "mock" ? [] : [checkAgent(audit)]),
    ...judges.map((judge) => checkConnection(judge, secrets, GUEST_SPEAKER)),
  ]);
  for (const { message } of checkResults) printLines(message);
  return !checkResults.some(({ failed }) => failed);
}
