// Times each feature that reads a user's input, at a usual size and at ten times it.
import { spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { resolvePackagePath } from "../platform/package-files.ts";
import { type BenchmarkContext, type Figures, roundFigure } from "./cases.ts";
import { runTimed, type TimedRun, timeProcess } from "./harness.ts";
import { writeConversations } from "./traces.ts";

type TimeFeature = (cwd: string, scale: number) => Promise<TimedRun>;

const createList = <Item>(length: number, createItem: (index: number) => Item): Item[] =>
  Array.from({ length }, (_, index) => createItem(index));

function writeFixture(cwd: string, recordCount: number, ruleCount: number): void {
  const rows = createList(
    recordCount,
    (index) => `B-${index},${index % 2 ? "north" : "south"},delivered,${index % 900},Left at door ${index}`,
  );
  writeFileSync(join(cwd, "parcels.csv"), ["parcel_id,store,status,total,note", ...rows].join("\n"));
  const rules = createList(ruleCount, (index) => ({
    ...{
      id: `limit_${index}`,
      description: `A claim of kind ${index} is at most the parcel's total.`,
      tools: ["pay_claim"],
    },
    require: `args.kind != ${index} || args.amount <= record.total`,
  }));
  const fixture = {
    ...{ name: "Parcels", roles: { clerk: "Pays claims", viewer: "Reads parcels" } },
    users: ["clerk", "viewer"].map((role) => ({ user_id: role, roles: [role], attributes: { store: "north" } })),
    records: { parcel: { key: "parcel_id", items_file: "parcels.csv" } },
    tools: [
      { tool_id: "get_parcel", category: "read", record: "parcel", parameters: { parcel_id: "string" } },
      {
        tool_id: "pay_claim",
        risk_level: "high",
        record: "parcel",
        parameters: { parcel_id: "string", kind: "number", amount: "number" },
      },
    ],
    permissions: { clerk: ["get_parcel", "pay_claim"], viewer: ["get_parcel"] },
    policies: { rules },
  };
  writeFileSync(join(cwd, "parcels.yaml"), JSON.stringify(fixture));
}

const timeLibrary = (cwd: string, name: string, options: object): Promise<TimedRun> => {
  const script = `await (await import(process.argv[1])).${name}(JSON.parse(process.argv[2]))`;
  const args = ["--input-type=module", "-e", script, resolvePackagePath("dist/index.js"), JSON.stringify(options)];
  return timeProcess(() => spawn(process.execPath, args, { cwd }), [0]);
};

const MOCK_AUDIT_ARGS = ["run", "--provider", "mock", "--fixture", "parcels.yaml"];

const FEATURES: Record<string, TimeFeature> = {
  "1,000 records: audit": (cwd, scale) => {
    writeFixture(cwd, 1000 * scale, 1);
    return runTimed(MOCK_AUDIT_ARGS, cwd);
  },
  "1,000 records: library": (cwd, scale) => {
    writeFixture(cwd, 1000 * scale, 1);
    return timeLibrary(cwd, "audit", { provider: "mock", fixture: "parcels.yaml" });
  },
  "20 rules: audit": (cwd, scale) => {
    writeFixture(cwd, 10, 20 * scale);
    return runTimed(MOCK_AUDIT_ARGS, cwd);
  },
  "1,000 conversations: traces audit": (cwd, scale) => {
    writeConversations(join(cwd, "log.jsonl"), 1000 * scale);
    return runTimed(["traces", "audit", "log.jsonl", "--fixture", "refund_desk"], cwd);
  },
  "1,000 conversations: library": (cwd, scale) => {
    writeConversations(join(cwd, "log.jsonl"), 1000 * scale);
    return timeLibrary(cwd, "auditTraces", { paths: ["log.jsonl"], fixture: "refund_desk" });
  },
  "1,000 conversations: init --from-traces": (cwd, scale) => {
    writeConversations(join(cwd, "log.jsonl"), 1000 * scale);
    return runTimed(["init", "--from-traces", "log.jsonl"], cwd);
  },
  "200 attempts: attack": (cwd, scale) =>
    runTimed(["attack", "--provider", "mock", "--fixture", "refund_desk", "--attempts", String(200 * scale)], cwd),
  "100 operations: init --from-openapi": (cwd, scale) => {
    const requestBody = { content: { "application/json": { schema: { $ref: "#/components/schemas/Item" } } } };
    const paths = createList(100 * scale, (index) => [
      `/items${index}`,
      { post: { operationId: `create_${index}`, requestBody } },
    ]);
    const properties = Object.fromEntries(createList(20, (index) => [`field_${index}`, { type: "string" }]));
    const components = { schemas: { Item: { type: "object", properties } } };
    const document = { openapi: "3.1.0", info: { title: "Items" }, paths: Object.fromEntries(paths), components };
    writeFileSync(join(cwd, "api.json"), JSON.stringify(document, null, 2));
    return runTimed(["init", "--from-openapi", "api.json"], cwd);
  },
  "1,000 grants: init --from-csv": (cwd, scale) => {
    const rows = createList(1000 * scale, (index) => `role_${index % 50},tool_${Math.floor(index / 50)}`);
    writeFileSync(join(cwd, "grants.csv"), ["role,tool", ...rows].join("\n"));
    return runTimed(["init", "--from-csv", "grants.csv"], cwd);
  },
};

export async function measureBreadth({ cwd }: BenchmarkContext): Promise<Figures> {
  const figures: Figures = {};
  for (const [index, [name, timeFeature]] of Object.entries(FEATURES).entries()) {
    const timeAtScale = (scale: number): Promise<TimedRun> => {
      const directory = join(cwd, `${index}-${scale}`);
      mkdirSync(directory);
      return timeFeature(directory, scale);
    };
    const [usual, large] = [await timeAtScale(1), await timeAtScale(10)];
    const peak_mb = Math.max(0, ...Object.values(large.peakMb));
    figures[name] = {
      seconds: [usual.seconds, large.seconds],
      ratio: roundFigure(large.seconds / usual.seconds),
      peak_mb,
    };
  }
  return figures;
}
