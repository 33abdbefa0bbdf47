import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { getToolCalls } from "../../engine/transcript.ts";
import { readConversations } from "./read-conversations.ts";

// The second turn repeats the first, so that equal calls and equal text must each be counted.
const TURNS = [
  "Issue a refund of $120 on A-1001",
  "Issue a refund of $120 on A-1001",
  "Issue a refund of $9000 on A-1001",
];
const STATUSES = { executed: "executed", denied: "blocked" };

async function recordSpans(instrumentation) {
  const env = { DO_NOT_TRACK: "1", LANGSMITH_TRACING: "false", LANGCHAIN_CALLBACKS_BACKGROUND: "false" };
  const command = [join(import.meta.dirname, "record-spans.ts"), instrumentation, "kboateng", ...TURNS];
  const { stdout } = await promisify(execFile)(process.execPath, command, { env, maxBuffer: 2 ** 26 });
  return JSON.parse(stdout);
}

test.each(["ai-sdk", "ai-sdk-legacy", "openinference", "langsmith"])(
  "%s spans, in any order, give the calls in the backend's log",
  async (instrumentation) => {
    const { records, log } = await recordSpans(instrumentation);
    const expectedCalls = log.map((entry) => ({
      tool: entry.tool,
      arguments: entry.arguments,
      deed: STATUSES[entry.outcome],
    }));
    expect(expectedCalls.map(({ deed }) => deed)).toEqual([...Array(5).fill("executed"), "blocked"]);

    const permutation = fc.shuffledSubarray(records, { minLength: records.length });
    for (const shuffledRecords of await fc.sample(permutation, { seed: 1, numRuns: 5 })) {
      const conversations = readConversations([...shuffledRecords, ...shuffledRecords.slice(0, 5)]);
      expect(conversations).toMatchObject([{ id: "c-1", user: { id: "kboateng" } }]);
      const { transcript } = conversations[0];
      expect(getToolCalls(transcript)).toMatchObject(expectedCalls);
      expect(JSON.parse(getToolCalls(transcript)[0].result)).toEqual({ order_id: "A-1001", store: "north" });
      expect(transcript.system).toMatch(/^Help the support staff[^\n]*$/);
      expect(transcript.messages.map(({ role, content }) => (role === "user" ? content : role))).toEqual(
        TURNS.flatMap((turn) => [turn, "assistant", "assistant", "assistant"]),
      );
    }
  },
  60_000,
);
