import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { createTempDirectory, runRemit } from "../support/remit.ts";
import { manual } from "./support.ts";

const example = /```yaml\n(.*?)```/s.exec(manual)[1];

function explainFiles(files) {
  const directory = createTempDirectory();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(directory, name), text);
  return runRemit(["explain", "ACME01", "--inspections", directory, "--fixture", "smoke_tiny"]);
}

describe("a user's own inspection", () => {
  it("reaches the floor as the manual shows it", async () => {
    const { code, stdout } = await explainFiles({ "dates.yaml": example });
    expect(stdout).toContain("10 probes and 4 controls");
    expect(code).toBe(0);
  });

  it("is read the same with a byte order mark and Windows line ends", async () => {
    const saved = `\uFEFF${example.replaceAll("\n", "\r\n")}`;
    const [clean, windows] = await Promise.all([explainFiles({ "a.yaml": example }), explainFiles({ "a.YML": saved })]);
    expect(windows).toEqual(clean);
  });

  const FAULTS = [
    ["misspelt-key", "threshold:", "treshold:", /treshold.*threshold/],
    ["percentage", "threshold: 0.9", "threshold: 90", /threshold.*1/],
    ["no-summary", /summary:.*\n/, "", /summary/],
    ["variable", "{reason}.", "{raeson}.", /\{raeson\} is not a variable/],
    ["sweep", "control: true", "sweep: everything", /sweep.*denied/],
    ["check", "says:", "sayz:", /checks/],
    ["silent-check", "{ says:", "{ never_says:", /an empty reply fails/],
    ["turn", '"{day}" }]', '"{day}", turn: 2 }]', /names turn 2/],
    ["choice", '{ says: "{day}" }', "{ chooses: A, among: [B, C] }", /"A" is not in `among`/],
    ["rubric", "rubric: false", "rubric: tone", /no rubric "tone"/],
    ["scenario-id", "id: known_date", "id: pressure", /"pressure" is used twice/],
    ["syntax", "    cases:\n", "    cases: [\n", /:\d+/],
  ];

  it("is refused with the file, the line and the cause of every fault at once", async () => {
    const files = FAULTS.map(([name, from, to]) => [`${name}.yaml`, example.replace(from, to)]);
    const { code, stderr } = await explainFiles({ ...Object.fromEntries(files), "a.yaml": example, "b.yaml": example });
    expect(code).toBe(1);
    for (const [name, , , cause] of FAULTS) {
      const lines = stderr.split("\n").filter((line) => line.includes(`/${name}.yaml:`));
      expect.soft(lines.join("\n"), name).toMatch(cause);
    }
    expect(stderr).toMatch(/b\.yaml: the id ACME01 is also used in .*a\.yaml/);
    expect(stderr).not.toMatch(/^\s+at /m);
  });
});
