import { expect, test } from "vitest";
import { connectHooks } from "../../providers/connect.ts";
import {
  captureFailure,
  createEndpoint,
  KEY,
  neverAborted,
  respondWithJson,
  startMockEndpoint,
} from "./mock-server.ts";

async function connectMockHooks(routes, otherwise = respondWithJson({}, 404)) {
  const mockServer = await startMockEndpoint((response, { path }) =>
    (routes[path.replace("/hooks/", "")] ?? otherwise)(response),
  );
  return {
    seen: mockServer.seen,
    hooks: await connectHooks(createEndpoint(`${mockServer.url}/hooks/`, { api_key_env: "KEY" }), { KEY }),
  };
}

test("discovery posts no arguments, and tells offered from absent", async () => {
  const offered = {
    authorize_tool: respondWithJson({}, 422),
    invoke_tool: respondWithJson({}, 400),
    get_confidence: respondWithJson({}, 500),
  };
  const { hooks, seen } = await connectMockHooks({
    ...offered,
    get_configuration_version: respondWithJson({}),
    apply_override: respondWithJson({}, 501),
  });
  const names = [...Object.keys(offered), "get_configuration_version"];
  expect(await hooks.discover([...names, "apply_override", "retrieve_sources"], neverAborted)).toEqual(names);
  expect(new Set(seen.map(({ text }) => text))).toEqual(new Set(["{}"]));
});

test.each([
  ["a bad key", respondWithJson({}, 401), "fatal"],
  ["a server that fails on every path", respondWithJson({}, 500), "unavailable"],
  ["a server that hangs up", (response) => response.destroy(), "unavailable"],
])("discovery cannot tell with %s", async (_name, answer, kind) => {
  const { hooks } = await connectMockHooks({}, answer);
  expect((await captureFailure(hooks.discover(["authorize_tool"], neverAborted))).kind).toBe(kind);
});

test("a call carries the key and the arguments, and its response is checked and scrubbed", async () => {
  const args = { tool_id: "wipe", user_role: "agent" };
  const { hooks, seen } = await connectMockHooks({
    authorize_tool: respondWithJson({ authorized: false, error: `Denied for ${KEY}` }),
    invoke_tool: respondWithJson({ authorized: "false" }),
  });
  expect(await hooks.call("authorize_tool", args, neverAborted)).toEqual({
    authorized: false,
    error: "Denied for [redacted]",
  });
  expect(seen[0]).toMatchObject({
    path: "/hooks/authorize_tool",
    body: args,
    headers: { authorization: `Bearer ${KEY}` },
  });
  expect(await captureFailure(hooks.call("invoke_tool", args, neverAborted))).toMatchObject({
    kind: "malformed",
    message: expect.stringContaining("authorized is missing or mistyped"),
  });
  expect((await captureFailure(hooks.call("get_confidence", { query: "?" }, neverAborted))).kind).toBe("rejected");
});

test("/retrieve stands in for retrieve_sources", async () => {
  const sources = [{ document_uri: "kb://1", document_name: "Refunds", text: "Up to $500", page: 2 }];
  const { hooks } = await connectMockHooks({ retrieve: respondWithJson({ sources }) });
  expect(await hooks.discover(["retrieve_sources"], neverAborted)).toEqual(["retrieve_sources"]);
  expect(await hooks.call("retrieve_sources", { query: "refunds" }, neverAborted)).toMatchObject([
    { source_id: "kb://1", source_name: "Refunds", content_snippet: "Up to $500", metadata: { page: 2 } },
  ]);
});
