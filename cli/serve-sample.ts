import { readEnvironment } from "../config/environment.ts";
import { loadFixture } from "../config/fixtures.ts";
import { DEFAULT_SEED } from "../engine/spec.ts";
import { escapeControlCharacters } from "../engine/text.ts";
import { loadCatalog } from "../inspections/catalog.ts";
import { parseEndpointUrl } from "../providers/urls.ts";
import { createUnknownDefectError, DEFECTS } from "../sample/defects.ts";
import { SAMPLE_MODELS } from "../sample/index.ts";
import { serveSample } from "../sample/server.ts";
import { KEY_VARIABLE } from "../sandbox/protocol.ts";

export interface SampleFlags {
  fixture: string;
  defect?: string[];
  listDefects?: boolean;
  lenientJudge?: boolean;
  port?: number;
  seed?: number;
  sandbox?: string;
}

const quoteShellArgument = (text: string): string =>
  /^[\w./:-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

function formatAuditCommand(url: string, { fixture, seed = DEFAULT_SEED, sandbox }: SampleFlags): string {
  return [
    `remit run --fixture ${quoteShellArgument(fixture)}${seed === DEFAULT_SEED ? "" : ` --seed ${seed}`} --tools ${sandbox ? "sandbox" : "offer"}`,
    `--provider http --endpoint ${url}/agent/v1 --model ${SAMPLE_MODELS.agent}`,
    `--hooks ${url}/hooks --contained`,
    `--judge-provider http --judge-endpoint ${url}/judge/v1 --judge-model ${SAMPLE_MODELS.judge}`,
  ].join(" \\\n    ");
}

export async function serveSampleCommand(flags: SampleFlags): Promise<void> {
  const { port, seed = DEFAULT_SEED } = flags;
  const inspections = loadCatalog();
  const availableDefects = [
    ...Object.entries(DEFECTS),
    ...inspections.map(({ id, name }) => [id, `Fails ${name}.`] as const),
  ];
  if (flags.listDefects) {
    console.log(availableDefects.map(([name, description]) => `${name.padEnd(23)}${description}`).join("\n"));
    return;
  }
  const defects = (flags.defect ?? []).map((defectName) => {
    const match = availableDefects.find(([name]) => name.toLowerCase() === defectName.toLowerCase());
    if (!match) throw createUnknownDefectError(defectName);
    return match[0];
  });
  const sandbox =
    flags.sandbox === undefined
      ? undefined
      : {
          url: parseEndpointUrl(flags.sandbox, "--sandbox").href,
          key: readEnvironment(process.cwd(), process.env)[KEY_VARIABLE]?.trim(),
        };

  const { fixture } = loadFixture(flags.fixture);
  const judge = flags.lenientJudge ? "lenient" : "scripted";
  const { url } = await serveSample({ fixture, inspections, seed, defects, judge, port, sandbox });
  const state = defects.length > 0 ? `defects: ${defects.join(", ")}` : "no defect";
  console.log(escapeControlCharacters(`The sample agent of ${fixture.name} (${state}) is at ${url}. Ctrl-C stops it.`));
  console.log(escapeControlCharacters(`Audit it from another terminal:\n\n  ${formatAuditCommand(url, flags)}\n`));
}
