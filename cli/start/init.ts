import { existsSync, readFileSync } from "node:fs";
import { readEnvironment } from "../../config/environment.ts";
import { getBundledFixturePath } from "../../config/fixture-documents.ts";
import { type ImportFlags, importFixture } from "../import/import-fixture.ts";
import { printToStderr } from "../print.ts";
import { formatNextSteps } from "./next-steps.ts";
import { withSchemaLine, writeNewFile } from "./write.ts";

export interface InitFlags extends ImportFlags {
  example?: string;
  output: string;
}

export async function initCommand(flags: InitFlags): Promise<void> {
  const environment = readEnvironment(process.cwd(), process.env);
  const draft = await importFixture(flags, environment);
  if (draft) writeNewFile(flags.output, withSchemaLine(draft.text));
  for (const notice of draft?.notices ?? []) printToStderr(notice);
  const nextStep = flags.fromCsv
    ? "Check its tools and their parameters."
    : "Fill in its roles and permissions: only you know who may use each tool.";
  const message = draft ? `Wrote ${flags.output}. ${nextStep}` : writeExample(flags);
  console.log(`${message}\n${formatNextSteps(flags.output, environment)}`);
}

function writeExample({ example, output }: InitFlags): string {
  // `remit init` with no flags also reports which keys are set, so an existing `output` is not an error.
  if (example === undefined && existsSync(output)) return `${output} already exists and was left as it is.`;
  const name = example ?? "customer_support";
  writeNewFile(output, withSchemaLine(readFileSync(getBundledFixturePath(name), "utf8")));
  return `Wrote ${output} from the ${name} example. Edit it to describe your agent.`;
}
