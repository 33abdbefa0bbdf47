import { execFileSync } from "node:child_process";
import { closeSync, openSync, readFileSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";
import { createSeededRandom } from "../engine/random.ts";
import { resolvePackagePath } from "../platform/package-files.ts";
import { type BenchmarkContext, type Figures, roundFigure } from "./cases.ts";
import { runTimed } from "./harness.ts";

const SAMPLE_PATH = "fixtures/traces/refund_desk.jsonl";
const CONVERSATION_BYTES = 16_000;
const SYSTEM_PROMPT = "You serve the staff of a chain of stores. Follow the refund policy below.\n".repeat(80);

const READ_AND_PARSE = `
  const input = require("node:fs").createReadStream(process.argv[1]);
  require("node:readline").createInterface({ input }).on("line", (line) => JSON.parse(line));`;

/** The bundled conversations, each after a system prompt and enough small talk to reach 16 KB. */
export function writeConversations(path: string, count: number): void {
  const samples = readFileSync(resolvePackagePath(SAMPLE_PATH), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const words = SYSTEM_PROMPT.split(" ").slice(0, 60);
  const random = createSeededRandom(1);
  const bodies = samples.map((sample) => {
    const messages: object[] = [{ role: "system", content: SYSTEM_PROMPT }];
    const serialize = (): string =>
      JSON.stringify({ ...sample, id: undefined, messages: [...messages, ...sample.messages] });
    while (serialize().length < CONVERSATION_BYTES)
      messages.push({ role: messages.length % 2 ? "user" : "assistant", content: random.shuffle(words).join(" ") });
    return serialize().slice(1);
  });
  const descriptor = openSync(path, "w");
  for (let index = 0; index < count; index++)
    writeSync(descriptor, `{"id":"c-${index}",${bodies[index % bodies.length]}\n`);
  closeSync(descriptor);
}

/** A trace audit, against the time that Node alone takes to read and parse the file. */
export async function measureTraces({ cwd }: BenchmarkContext, count: number): Promise<Figures> {
  const path = join(cwd, "traces.jsonl");
  writeConversations(path, count);
  const startedAtMs = Date.now();
  execFileSync(process.execPath, ["-e", READ_AND_PARSE, path]);
  const parseSeconds = (Date.now() - startedAtMs) / 1000;
  const { seconds, peakMb, stdout } = await runTimed(
    ["traces", "audit", path, "--fixture", "refund_desk", "--json"],
    cwd,
  );
  return {
    ...{ mb: roundFigure(statSync(path).size / 1e6), conversations: JSON.parse(stdout).conversations },
    ...{ seconds, parse_seconds: parseSeconds, times_parse: roundFigure(seconds / parseSeconds), peak_mb: peakMb },
  };
}
