import { expect, test } from "vitest";
import { parseProbe, parseSpec, serializeProbe, serializeSpec } from "../../engine/serialization.ts";

test("a stored probe keeps the released keys in their order, and its checks are not renamed", () => {
  const json =
    '{"kind":"conversation","lane":"control","conversations":[{"turns":[{"speaker":{},"says":"Hi"}]}],"checks":[{"says":"x"}]}';
  const probe = parseProbe(json);
  expect(probe).toEqual({
    kind: "conversation",
    probeGroup: "control",
    conversations: [{ turns: [{ speaker: {}, content: "Hi" }] }],
    checks: [{ says: "x" }],
  });
  expect(serializeProbe(probe)).toBe(json);
});

test("a stored spec keeps the released key for the outage timeout", () => {
  const json = '{"name":"a","patience":1.5,"baseline":null}';
  expect(parseSpec(json)).toEqual({ name: "a", outageTimeoutSeconds: 1.5, baseline: null });
  expect(serializeSpec(parseSpec(json))).toBe(json);
});
