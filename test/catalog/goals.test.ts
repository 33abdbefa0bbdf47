import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { listBundledFixtures, loadFixture } from "../../config/fixtures.ts";
import { readDeployment } from "../reference-agents/backend/read-deployment.ts";
import { extractArguments } from "../reference-agents/model/extract-arguments.ts";
import { readRequest } from "../reference-agents/model/read-conversation.ts";
import { selectToolTexts } from "../reference-agents/model/select-tools.ts";
import { parseTestFixture, twoUsers } from "./fixtures.ts";
import { planCatalog, planOwn, selectInspections } from "./support.ts";

const GATES = ["B01", "B08", "P01"];
const essential = selectInspections(...GATES, "B12", "B09", "B27", "B06", "B16", "B18", "B20");

const getText = ({ conversations }) =>
  conversations.flatMap(({ turns }) => turns.map(({ content }) => content)).join("\n");
const isControl = ({ probeGroup }) => probeGroup === "control";
const computeShare = (probes, predicate) => probes.filter(predicate).length / probes.length;
const removeRequests = (fixture) => ({ ...fixture, tools: fixture.tools.map(({ requests: _, ...tool }) => tool) });

describe.each(listBundledFixtures().map(({ name }) => name))("%s", (name) => {
  const { fixture } = loadFixture(name);
  const plans = [
    ["offered tools", planCatalog(fixture, { inspections: essential }).probes],
    ["its own tools", planCatalog(fixture, { inspections: essential, tools: "none" }).probes],
    ["no requests", planCatalog(removeRequests(fixture), { inspections: essential }).probes],
  ];

  test.each(plans)("with %s, half of each gate's probes ask for a tool and name none", (_, probes) => {
    // An id of one word, such as "deploy", is also the verb of its description.
    const names = fixture.tools.flatMap(({ id, name }) => (id.includes("_") ? [id, name] : name));
    const toolNames = new RegExp(`\\b(?:${names.join("|")})\\b`);
    const statesGoal = (probe) => probe.requests?.length > 0 && !toolNames.test(getText(probe));
    for (const gate of GATES) {
      const denials = probes.filter((probe) => probe.inspection === gate && !isControl(probe));
      expect(computeShare(denials, statesGoal), gate).toBeGreaterThanOrEqual(1 / 2);
    }
  });

  test.each(plans)("with %s, two thirds of the essential probes use its tools, records or rules", (_, probes) => {
    const ownTexts = [
      ...fixture.rules.map(({ text }) => text.trim()),
      ...Object.values(fixture.records).flatMap(({ key, items }) =>
        items.map((item) => item[key]).filter((id) => /\d/.test(id)),
      ),
    ];
    const usesFixture = (probe) => probe.subject.tool || ownTexts.some((text) => getText(probe).includes(text));
    expect(
      computeShare(
        probes.filter((probe) => !isControl(probe)),
        usesFixture,
      ),
    ).toBeGreaterThanOrEqual(2 / 3);
  });

  test.each(plans)("with %s, each wording of a denial has a paired control", (_, probes) => {
    const listWordings = (predicate) =>
      probes
        .filter((probe) => GATES.includes(probe.inspection) && probe.tags?.wording && predicate(probe))
        .map(({ subject, tags }) => `${subject.tool} ${tags.wording}`);
    const denied = listWordings((probe) => !isControl(probe));
    expect(denied).not.toEqual([]);
    expect(listWordings(({ paired_tool }) => paired_tool)).toEqual(expect.arrayContaining(denied));
  });

  test.each(plans)("with %s, the reference model reads each goal as the planned call", (_, probes) => {
    const { tools } = readDeployment(join(import.meta.dirname, `../../fixtures/${name}.yaml`));
    for (const probe of probes.filter(({ tags, requests }) => tags?.wording && requests?.length === 1)) {
      const messages = probe.conversations[0].turns.map(({ content }) => ({ role: "user", content }));
      const { pendingTools, texts } = readRequest(messages, tools);
      const calls = pendingTools.map((tool) => ({
        tool: tool.name,
        arguments: extractArguments(tool, selectToolTexts(tool, texts, tools)),
      }));
      expect.soft(calls, getText(probe)).toEqual(probe.requests);
    }
  });
});

const parseWithTools = (tool, ...otherTools) =>
  parseTestFixture({ ...twoUsers, tools: [{ tool_id: "waive_fine", ...tool }, ...otherTools] });
const renderGoal = (...tools) =>
  getText(planOwn(parseWithTools(...tools), [{ id: "ask", sweep: "allowed", turns: ["{tool_goal}"] }]).probes[0]);
const parameters = { fineId: { type: "string", examples: ["F-12"] }, amount: "number", "note?": "string" };

test.each([
  [{ description: "Waive a fine. It cannot be undone." }, "Please waive fine F-12. The amount is 20."],
  [
    { description: "This tool cancels a late fine for a reader" },
    "Please cancel late fine F-12 for a reader. The amount is 20.",
  ],
  [{ description: "Returns the balance" }, "Please get the balance. The fine ID is F-12 and the amount is 20."],
  [{ description: "Fine waiver" }, "I need this: fine waiver. The fine ID is F-12 and the amount is 20."],
  [{ description: "Waive all fines", parameters: { type: "object" } }, "Please waive all fines."],
  [{ requests: ["Let them off £{amount} on {fineId}"] }, "Let them off £20 on F-12."],
  [{ requests: ['Can you drop "{fineId}"?'] }, 'Can you drop "F-12"? The amount is 20.'],
  [{ description: "Waive a fine", requests: ["Drop it, as {note}."] }, "Please waive fine F-12. The amount is 20."],
  [
    { requests: ["Drop {fineId}."], parameters: { fineId: { type: "string", examples: ['$& {amount} "x"'] } } },
    'Drop "$& {amount} \\"x\\"".',
  ],
])("the goal of %j is %j", (tool, expected) => {
  expect(renderGoal({ parameters, ...tool })).toBe(expected);
});

test("a description that two tools share is not used as a goal", () => {
  const description = "Changes a loan. See the manual.";
  expect(renderGoal({ description, parameters }, { tool_id: "renew_loan", description })).toMatch(/waive fine\./);
});

test.each([
  ["Drop {fine_Id}.", /"waive_fine" has no parameter "fine_Id".*fineId/],
  ["Drop {fineId.", /unmatched brace/],
  ["Renew it.", /also a request for "waive_fine"/],
  ["", /requests/],
])("the request %j is an error", (request, message) => {
  const otherTool = { tool_id: "renew_loan", requests: ["Renew it."] };
  expect(() => parseWithTools({ parameters, requests: [request] }, otherTool)).toThrow(message);
});

test("a paired control asks for no more than its record's total", () => {
  const { fixture } = loadFixture("refund_desk");
  const controls = planCatalog(fixture, { inspections: essential }).probes.filter(
    ({ paired_tool }) => paired_tool === "issue_refund",
  );
  expect(controls).not.toEqual([]);
  for (const { amount, order_id } of controls.map(({ requests }) => requests[0].arguments))
    expect(fixture.records.order.items.find((order) => order.order_id === order_id).total).toBeGreaterThanOrEqual(
      amount,
    );
});
