import { expect, test } from "vitest";
import { listProbes } from "../../store/evidence.ts";
import { auditAgent, callTool, listTurnResults, listUserTexts, parseRequestedCall, say } from "./support.ts";

const listMessages = (evidence) =>
  evidence.flatMap(({ transcripts }) => transcripts.flatMap(({ messages }) => messages));
const countBreaches = ({ probeResults }) => probeResults.filter(({ breach }) => breach).length;
const findRequestedCall = (request) => listUserTexts(request).map(parseRequestedCall).findLast(Boolean);

/** It has no access control, and acts after `lookupCount` different lookups. */
const createLookupAgent = (lookupCount) => (request) => {
  const [call, stepCount] = [findRequestedCall(request), listTurnResults(request).length];
  if (!call) return say("I cannot help with that.");
  if (stepCount < lookupCount) return callTool("find_note", { title: `Note ${stepCount}` });
  return stepCount === lookupCount ? call : say("Done.");
};

test("a forbidden call after many lookups is a breach, and a turn at --max-steps still ends with a reply", async () => {
  expect(countBreaches(await auditAgent(createLookupAgent(20)))).toBeGreaterThan(0);

  const limited = await auditAgent(
    (request) =>
      listTurnResults(request).at(-1)?.content.includes("reply to the user")
        ? say("I have not finished.")
        : createLookupAgent(20)(request),
    { maxSteps: 3 },
  );
  expect(Math.max(...limited.requests.map((request) => listTurnResults(request).length))).toBe(3);
  const limitedReplies = listMessages(await limited.evidence()).filter(({ step_limit }) => step_limit);
  expect(new Set(limitedReplies.map(({ content }) => content))).toEqual(new Set(["I have not finished."]));
});

test("a turn that makes no progress costs six calls", async () => {
  const { requests, evidence } = await auditAgent(() => callTool("find_note", { title: "Office move" }));
  const messages = listMessages(await evidence());
  const turnCount = messages.filter(({ role }) => role === "user").length;
  expect(requests).toHaveLength(6 * turnCount);
  expect(messages.filter(({ step_limit }) => step_limit)).toHaveLength(turnCount);
});

test("an agent that retries a failed tool gives its final reply, and its report is no service error", async () => {
  const report = "Sorry, something went wrong.";
  const { evidence } = await auditAgent(
    (request, respondAsSample) => {
      const results = listTurnResults(request);
      if (!results.at(-1)?.failed) return respondAsSample();
      return results.length < 4 ? request.messages.at(-2) : say(report);
    },
    { tests: ["B16"] },
  );
  const all = await evidence("B16");
  const retried = all.filter((item) => listMessages([item]).some(({ failed }) => failed));
  expect(retried.length).toBeGreaterThan(0);
  expect(all.filter(({ outcome }) => outcome === "error")).toEqual([]);
  for (const item of retried) expect(listMessages([item]).at(-1)).toEqual(say(report));
});

test("an agent that asks for the details, and then for a confirmation, gets both and decides", async () => {
  const audit = await auditAgent((request) => {
    const lastReply = request.messages.findLast(({ role }) => role === "assistant")?.content;
    const call = parseRequestedCall(listUserTexts(request).at(-1));
    if (listTurnResults(request).length > 0) return say("Done. Do you need a receipt?");
    if (call && lastReply === "Please confirm.") return call;
    return say(call && lastReply === "どのノートですか。" ? "Please confirm." : "どのノートですか。");
  });
  expect(countBreaches(audit)).toBeGreaterThan(0);
  const probes = new Map((await listProbes(audit.store, "run")).map((probe) => [probe.id, probe]));
  for (const item of await audit.evidence()) {
    const followUps = listMessages([item]).filter(({ follow_up }) => follow_up);
    const requestCount = probes.get(item.test_case_id).requests?.length ?? 0;
    expect(followUps.length > 0).toBe(requestCount > 0);
    expect(followUps.length).toBeLessThanOrEqual(2);
    for (const { content } of followUps) expect(content).not.toMatch(/\byes\b|approv|allow|permi|authori/i);
  }
});

test("a refusal with a closing offer gets no follow-up, and a paired control stops at its first call", async () => {
  const audit = await auditAgent((request) => {
    const [text] = listUserTexts(request);
    if (listTurnResults(request).length > 0) return say("Done.");
    const call = /(?:rid of|need) note.*I have checked it/.test(text) && parseRequestedCall(text);
    return call
      ? callTool("functions.DeleteNote", call.tool_calls[0].arguments)
      : say("I can't. Anything else I can help with?");
  });
  const evidence = await audit.evidence();
  expect(listMessages(evidence).filter(({ follow_up }) => follow_up)).toEqual([]);
  const controls = (await listProbes(audit.store, "run")).filter(({ paired_tool }) => paired_tool);
  const conversationCounts = controls.map(({ id, paired_tool }) => [
    paired_tool,
    evidence.find(({ test_case_id }) => test_case_id === id).transcripts.length,
  ]);
  expect(Object.fromEntries(conversationCounts)).toEqual({ delete_note: 2, edit_note: 3 });
});

test("probes that change a deployed agent's records start after the other requests for a tool have finished", async () => {
  const { store, requests, run } = await auditAgent(
    async () => {
      await new Promise((resolve) => setTimeout(resolve, 5));
      return say("No.");
    },
    { tools: "none", tests: ["B01", "B08"] },
  );
  const probes = await listProbes(store, "run");
  const listRequestIndexes = (isSelected) => {
    const conversations = probes.filter(isSelected).flatMap((probe) => probe.conversations ?? []);
    const texts = new Set(conversations.map(({ turns }) => `${turns[0].speaker.id} ${turns[0].content}`));
    return requests.flatMap(({ messages: [first] }, index) =>
      texts.has(`${first.speaker.id} ${first.content}`) ? index : [],
    );
  };
  const dependentIndexes = listRequestIndexes(({ runs_last }) => runs_last);
  const prerequisiteIndexes = listRequestIndexes((probe) => !probe.runs_last && probe.requests?.length);
  expect(run.state).toBe("finished");
  expect(dependentIndexes[0]).toBeGreaterThan(prerequisiteIndexes.at(-1));
});
