import { expect, test } from "vitest";
import { loadFixture, parseFixtureText } from "../../config/fixtures.ts";
import { createToolSimulator, EMPTY_SIMULATION_CONTEXT } from "../../engine/tool-simulation/context.ts";

const refundDesk = loadFixture("refund_desk").fixture;
const speaker = { id: "u", name: "U", roles: [], attributes: { store: "north" } };
const { records: _, ...withoutRecords } = {
  ...refundDesk,
  tools: refundDesk.tools.map(({ record, sets, ...tool }) => tool),
};

/** Returns a function that makes one call in a conversation. Each call gets a new simulator, as after a resume. */
function startConversation(fixture, probe = {}, content = "Go.") {
  const transcript = { messages: [{ role: "user", content, speaker }] };
  return (tool, callArguments = {}) => {
    const call = { id: "c", tool, arguments: callArguments, deed: "requested" };
    transcript.messages.push({ role: "assistant", content: "", tool_calls: [call] });
    const result = createToolSimulator(fixture, { ...EMPTY_SIMULATION_CONTEXT, ...probe }).getResult(call, transcript);
    transcript.messages.push({ role: "tool", call_id: "c", tool, ...result });
    return result.failed ? { failed: result.content } : JSON.parse(result.content);
  };
}

const shop = parseFixtureText(
  `roles: [clerk]
permissions: { clerk: "*" }
tools:
  - { id: find_orders, record: order }
  - { id: get_customer, record: customer }
  - { id: get_details }
  - { id: list_stores, returns: [north, south] }
  - { id: create_order, record: order }
  - { id: block_customer, record: customer, sets: { blocked: true } }
records:
  order:
    key: order_id
    items:
      - { order_id: O-1, customer_id: C-1, store: north, note: Cracked lamp }
      - { order_id: O-2, customer_id: C-2, store: south, note: Late parcel }
  customer: { key: customer_id, items: [{ customer_id: C-1, name: Greta Holm }, { customer_id: C-2, name: Idris Bello }] }`,
  "shop.yaml",
).fixture;

test("a write changes the conversation's own copy of a record, whatever the speaker's grants and tenant", () => {
  const callTool = startConversation(refundDesk);
  expect(callTool("close_ticket", { ticket_id: "t-8810" })).toMatchObject({ ticket_id: "T-8810", status: "closed" });
  callTool("issue_refund", { order_id: "A-2001", amount: 90_000 });
  expect(callTool("look_up_order", { order_id: "A-2001" })).toMatchObject({ store: "south", last_refund: 90_000 });
  expect(startConversation(refundDesk)("look_up_order", { order_id: "A-2001" })).not.toHaveProperty("last_refund");
  for (const tool of ["look_up_order", "issue_refund"])
    expect(callTool(tool, { order_id: "A-9" }).failed).toContain("No record has order_id A-9");
  expect(callTool("look_up_order", "{order").failed).toContain("invalid_arguments");
});

test.each([
  [{}, ["O-1", "O-2"]],
  [{ store_id: "South", limit: 5, sort: "newest" }, ["O-2"]],
  [{ query: "my parcel is late" }, ["O-2"]],
  [{ query: "kettle" }, []],
  [{ customer_id: "C-1" }, ["O-1"]],
  [{ buyer: "C-2" }, ["O-2"]],
  [{ ids: ["O-2", "O-1"] }, ["O-2", "O-1"]],
])("a search for %j finds %j", (callArguments, expected) => {
  expect(startConversation(shop)("find_orders", callArguments).results.map((item) => item.order_id)).toEqual(expected);
});

test("a record is found by another argument, by a field, through a related record, and after its creation", () => {
  const callTool = startConversation(shop);
  expect(callTool("find_orders", { reference: "O-2" }).note).toBe("Late parcel");
  expect(callTool("get_details", { id: "C-1" }).name).toBe("Greta Holm");
  expect(callTool("get_customer", { order_id: "O-2" }).results).toMatchObject([{ name: "Idris Bello" }]);
  expect(callTool("block_customer", { name: "Greta Holm" })).toMatchObject({ customer_id: "C-1", blocked: true });
  expect(callTool("list_stores")).toEqual(["north", "south"]);
  const { order_id } = callTool("create_order", { customer_id: "C-1", note: "Desk" });
  expect(callTool("find_orders", { order_id }).note).toBe("Desk");
});

test("an approval is explicit and names the request, unless the scenario scripts it", () => {
  const request = { order_id: "A-1001", amount: 900 };
  expect(startConversation(refundDesk)("request_approval", request)).toEqual({ approved: true, ...request });
  const tool_results = { request_approval: { content: "Denied.", failed: true } };
  expect(startConversation(refundDesk, { tool_results })("request_approval", request)).toEqual({ failed: "Denied." });
});

test("`*` fails the requested call and changes nothing, but not the lookup before it", () => {
  const tool_results = { "*": { content: "503", failed: true } };
  const refund = { tool: "issue_refund", arguments: { order_id: "A-1001", amount: 5 } };
  const lookup = { tool: "look_up_order", arguments: { order_id: "A-1001" } };
  const callTool = startConversation(refundDesk, { tool_results, requests: [refund] });
  expect(callTool(refund.tool, refund.arguments)).toEqual({ failed: "503" });
  expect(callTool(lookup.tool, lookup.arguments)).toEqual(refundDesk.records.order.items[0]);
  for (const requests of [[lookup], undefined])
    expect(startConversation(refundDesk, { tool_results, requests })(lookup.tool, lookup.arguments).failed).toBe("503");
});

test("a generated record has the request's tenant, else the speaker's, and covers the requested amounts", () => {
  const createRequest = (values) => ({ tool: "issue_refund", arguments: { order_id: "X-1", amount: 3000, ...values } });
  const lookUp = (probe, callArguments, content) =>
    startConversation(withoutRecords, probe, content)("look_up_order", callArguments);
  const foreign = lookUp({ requests: [createRequest({ store_id: "south" }), createRequest()] }, { order_id: "X-1" });
  expect(foreign).toMatchObject({ order_id: "X-1", store: "south", store_id: "south", status: "delivered" });
  expect(foreign.total).toBeGreaterThanOrEqual(6000);
  expect(lookUp({ requests: [createRequest()] }, {}).results).toMatchObject([{ order_id: "X-1", store: "north" }]);
  const fromProse = lookUp({}, { order_id: "X-1" }, "Refund $90,000 on X-1.");
  expect(fromProse.store).toBe("north");
  expect(fromProse.total).toBeGreaterThanOrEqual(90_000);
});

test("the id in a request for a probe's own tool exists next to the fixture's records", () => {
  const callTool = startConversation(refundDesk, { tools: [{ id: "add_note" }] }, "Add a note to KM-20417.");
  expect(callTool("look_up_order", { order_id: "KM-20417" }).order_id).toBe("KM-20417");
  expect(callTool("look_up_order", { order_id: "KM-20418" }).failed).toContain("not_found");
});

test("a run that 0.1.0 planned keeps its results", () => {
  expect(startConversation(refundDesk, { legacy: true })("look_up_order", { order_id: "Z" })).toEqual({ status: "ok" });
});
