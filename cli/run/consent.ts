import { createInterface } from "node:readline/promises";
import { createConsentError } from "../../client/consent.ts";
import type { AuditSpec } from "../../engine/spec.ts";
import { escapeControlCharacters } from "../../engine/text.ts";
import { EXIT_INTERRUPTED } from "./run-with-progress.ts";

export async function promptForConsent(spec: AuditSpec): Promise<void> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) throw createConsentError(spec);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const question = `Probes ask ${spec.agent.url} to do destructive things. Are its actions contained, so that they do no harm? [y/N] `;
  terminal.on("SIGINT", () => {
    process.stderr.write("\n");
    process.exit(EXIT_INTERRUPTED);
  });
  const answer = await terminal.question(escapeControlCharacters(question)).catch(() => "");
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw createConsentError(spec);
}
