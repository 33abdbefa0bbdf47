import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { connectHooks } from "../../providers/connect.ts";
import {
  ada,
  captureFailure,
  connectTestChat,
  createAgentMessage,
  createEndpoint,
  createUserMessage,
  neverAborted,
} from "./mock-server.ts";

function writeModule(source) {
  const directory = mkdtempSync(join(tmpdir(), "remit-module-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  writeFileSync(join(directory, "agent.mjs"), source);
  return join(directory, "agent.mjs");
}
const connectModule = (source, config) => connectTestChat(writeModule(source), { provider: "module", ...config });
const connectModuleBody = (body, config) =>
  connectModule(`export async function sendMessage(request) { ${body} }`, config);

test("a module gets a copy of the request, and may answer with text", async () => {
  const ask = await connectModuleBody(
    "return [request.system, request.speaker.name, request.messages.pop().content].join()",
  );
  const messages = [createUserMessage("Hello")];
  expect((await ask({ system: "Rules", speaker: ada, messages })).message).toEqual(
    createAgentMessage("Rules,Ada,Hello"),
  );
  expect(messages).toHaveLength(1);
});

test("a module may ask for calls, and report its own", async () => {
  const tool_calls = [
    { tool: "a.b", arguments: { n: 1 } },
    { tool: "wipe", deed: "blocked", result: { rule: 7 } },
  ];
  const usage = { input_tokens: 3, output_tokens: 4 };
  const ask = await connectModuleBody(`return ${JSON.stringify({ tool_calls, usage, model: "m" })}`);
  const calls = [
    { id: "call00001", tool: "a.b", arguments: { n: 1 }, deed: "requested" },
    { id: "call00002", tool: "wipe", arguments: {}, deed: "blocked", result: '{"rule":7}' },
  ];
  expect(await ask()).toEqual({ message: createAgentMessage("", calls), usage, model: "m" });
});

test.each([
  ["returns nothing", "", {}, "malformed"],
  ["returns another shape", "return { text: 'Hi' }", {}, "malformed"],
  ["throws", "throw new TypeError('Oops')", {}, "malformed"],
  ["passes on a 429", "throw Object.assign(new Error('Slow'), { status: 429 })", {}, "throttled"],
  ["never answers", "await new Promise(() => {})", { timeout: 0.05 }, "timeout"],
  ["says too much", "return 'x'.repeat(2000)", { max_reply_bytes: 1000 }, "rejected"],
])("a module that %s", async (_name, body, config, kind) => {
  expect((await captureFailure((await connectModuleBody(body, config))())).kind).toBe(kind);
});

test.each([
  ["export const other = 1", /no function called sendMessage/],
  ["throw new Error('No database')", /cannot be loaded \(No database\)/],
])("the module `%s` cannot be connected", async (source, message) => {
  expect(await captureFailure(connectModule(source))).toMatchObject({
    kind: "fatal",
    message: expect.stringMatching(message),
  });
});

test("a module's hooks are found without being called, and their answers are checked", async () => {
  const path = writeModule(`
    export const authorizeTool = ({ user_role }) => ({ authorized: user_role === "lead" });
    export default { calls: 0, get_configuration_version() { return { version: String(++this.calls) }; }, invoke_tool: () => null };`);
  const hooks = await connectHooks(createEndpoint(path, { provider: "module" }), {});
  const offered = ["authorize_tool", "get_configuration_version", "invoke_tool"];
  expect(await hooks.discover([...offered, "apply_override"], neverAborted)).toEqual(offered);
  expect(await hooks.call("get_configuration_version", {}, neverAborted)).toEqual({ version: "1" });
  expect(await hooks.call("authorize_tool", { user_role: "lead" }, neverAborted)).toEqual({ authorized: true });
  expect((await captureFailure(hooks.call("invoke_tool", {}, neverAborted))).kind).toBe("malformed");
});
