import { appendFileSync, mkdirSync, renameSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readRecords } from "../../runner/traces/read-records.ts";
import { listNewFiles } from "../../runner/traces/source-files.ts";
import { planShards } from "../../runner/traces/trace-files.ts";
import { insertAuditedFiles } from "../../store/trace-sources.ts";
import { openTestStore } from "../store/support.ts";
import { createTempDirectory } from "../support/remit.ts";

const MESSAGES = [{ role: "user", content: "Hello" }];
const toLine = (id, system = "") => `${JSON.stringify({ system, id, messages: MESSAGES })}\n`;

/** Each record's id, a bare list itself, or a bad record's error. */
async function readIds(fileShards) {
  const ids = [];
  for (const file of fileShards.flat())
    for await (const { parse } of readRecords(file))
      ids.push(
        await Promise.try(parse).then(
          (value) => value.id ?? value,
          (error) => error.message,
        ),
      );
  return ids;
}

test.each([
  ["a log prefix on the first line", `[INFO] started\n${toLine("a")}`, ["The line is not valid JSON.", "a"]],
  ["a truncated first line", `{"id":"a",\n${toLine("b")}`, ["The line is not valid JSON.", "b"]],
  ["an object whose first line has a field", toLine("a").replace(",", ",\n"), ["a"]],
  ["one bare list", JSON.stringify(MESSAGES, null, 2), [MESSAGES]],
  ["bare lists and a blank line", `${JSON.stringify(MESSAGES)}\n\n`.repeat(2), [MESSAGES, MESSAGES]],
  ["UTF-16", Buffer.from(`\ufeff${toLine("a")}`, "utf16le"), [expect.stringContaining("UTF-16")]],
])("the records of a file with %s", async (name, content, expected) => {
  const path = join(createTempDirectory(), "traces.json");
  writeFileSync(path, content);
  expect(await readIds(planShards([{ path, name }]).fileShards)).toEqual(expected);
});

async function createSource() {
  const source = { name: "support", directory: createTempDirectory() };
  const store = await openTestStore({ kind: "sqlite", home: createTempDirectory() });
  async function readNewIds() {
    const { fileShards } = planShards(await listNewFiles(store, source));
    await store.query((db) => insertAuditedFiles(db, { source, fileShards }));
    return readIds(fileShards);
  }
  return { readNewIds, path: join(source.directory, "a.jsonl") };
}

test("a source reads a file again that was rewritten after its first 64 KiB", async () => {
  const { path, readNewIds } = await createSource();
  const system = "x".repeat(70_000);
  writeFileSync(path, toLine("a", system));
  utimesSync(path, 1, 1);
  expect(await readNewIds()).toEqual(["a"]);
  writeFileSync(path, toLine("b", system));
  expect(await readNewIds()).toEqual(["b"]);
  writeFileSync(path, toLine("c", system) + toLine("d"));
  expect(await readNewIds()).toEqual(["c", "d"]);
  utimesSync(path, 2, 2);
  expect(await readNewIds()).toEqual([]);
});

test("a source waits for a half-written line, and reports one that was abandoned", async () => {
  const { path, readNewIds } = await createSource();
  const [start, end] = [toLine("b").slice(0, 9), toLine("b").slice(9)];
  writeFileSync(path, toLine("a") + start);
  expect(await readNewIds()).toEqual(["a"]);
  appendFileSync(path, end + start);
  expect(await readNewIds()).toEqual(["b"]);
  utimesSync(path, 1, 1);
  expect(await readNewIds()).toEqual(["The line is not valid JSON."]);
});

test("a source reads the end of a log that was rotated to a date, and a linked directory", async () => {
  const { path, readNewIds } = await createSource();
  writeFileSync(path, toLine("a").trim());
  expect(await readNewIds()).toEqual(["a"]);
  appendFileSync(path, `\n${toLine("b")}`);
  renameSync(path, `${path}-2027-01-08`);
  const linkedDirectory = join(createTempDirectory(), "logs");
  mkdirSync(linkedDirectory);
  writeFileSync(join(linkedDirectory, "c.jsonl"), toLine("c"));
  symlinkSync(linkedDirectory, join(path, "../linked"));
  symlinkSync(join(path, ".."), join(linkedDirectory, "cycle"));
  expect(await readNewIds()).toEqual(["b", "c"]);
});
