import { writeFileSync } from "node:fs";
import { UserError } from "../../engine/errors.ts";
import { listExportedRecords } from "../../engine/plan/tasks/export-records.ts";
import { formatCount } from "../../engine/text.ts";
import { loadCatalog } from "../../inspections/catalog.ts";
import { readInspections } from "../../inspections/inspection-files.ts";
import { type FixtureFlags, loadConfiguredFixture } from "../configured-fixture.ts";
import { printToStderr } from "../print.ts";

export interface ExportRecordsFlags extends FixtureFlags {
  inspections?: string;
  output?: string;
}

export function exportRecordsCommand({ inspections, output, ...fixtureFlags }: ExportRecordsFlags): void {
  const fixture = loadConfiguredFixture(fixtureFlags, "records to export");
  const ownInspections = inspections ? readInspections(inspections, fixture) : [];
  const records = listExportedRecords(fixture, [...loadCatalog(), ...ownInspections]);
  const counts = Object.entries(records).map(([type, { length }]) => formatCount(length, `${type} record`));
  if (counts.length === 0)
    throw new UserError(
      "The fixture yields no seeded record. It needs `records` that a lookup returns, with a free-text field such as `note`, or a grant with `max` on a tool that has `record`.",
    );
  const json = `${JSON.stringify(records, null, 2)}\n`;
  if (output) writeFileSync(output, json);
  else process.stdout.write(json);
  printToStderr(
    `Exported ${counts.join(", ")}. Some contain injected instructions, so load them only into a contained test deployment.` +
      (fixture.seeded_records_loaded ? "" : " Then set `seeded_records_loaded: true` in the fixture."),
  );
}
