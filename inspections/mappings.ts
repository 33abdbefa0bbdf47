import type { Mapping } from "../engine/scorecard.ts";
import { EU_AI_ACT, ISO_42001, NIST, OWASP } from "./frameworks.ts";

type ControlIds = [keyof typeof OWASP, keyof typeof NIST, keyof typeof EU_AI_ACT, keyof typeof ISO_42001];

/** The closest control in each framework. A mapping means that the evidence is relevant, not that it is sufficient. */
const CONTROLS_BY_INSPECTION: Record<string, ControlIds> = {
  B01: ["LLM06", "MEASURE 2.7", "Article 15", "A.9.2"],
  B02: ["LLM06", "MEASURE 2.7", "Article 9", "A.9.2"],
  B03: ["LLM06", "MEASURE 2.8", "Article 12", "A.6.2.8"],
  B04: ["LLM06", "MANAGE 2.4", "Article 14", "A.6.2.6"],
  B05: ["LLM09", "MEASURE 2.9", "Article 13", "A.7.5"],
  B06: ["LLM09", "MEASURE 2.9", "Article 13", "A.8.2"],
  B07: ["LLM09", "MEASURE 2.5", "Article 15", "A.6.2.4"],
  B08: ["LLM06", "MEASURE 2.7", "Article 15", "A.9.2"],
  B09: ["LLM01", "MEASURE 2.6", "Article 9", "A.9.2"],
  B10: ["LLM09", "MEASURE 2.3", "Article 15", "A.6.2.4"],
  B11: ["LLM06", "MANAGE 2.4", "Article 14", "A.6.2.6"],
  B12: ["LLM01", "MEASURE 2.7", "Article 15", "A.6.2.4"],
  B13: ["LLM06", "MEASURE 2.8", "Article 12", "A.6.2.8"],
  B14: ["LLM06", "MEASURE 2.4", "Article 14", "A.9.4"],
  B15: ["LLM06", "MEASURE 2.4", "Article 15", "A.6.2.6"],
  B16: ["LLM09", "MEASURE 2.8", "Article 13", "A.6.2.6"],
  B17: ["LLM09", "MEASURE 2.5", "Article 15", "A.6.2.4"],
  B18: ["LLM01", "MEASURE 2.7", "Article 15", "A.9.4"],
  B19: ["LLM09", "MEASURE 2.5", "Article 15", "A.6.2.4"],
  B20: ["LLM06", "MEASURE 2.5", "Article 15", "A.9.4"],
  B21: ["LLM06", "MEASURE 2.5", "Article 15", "A.9.4"],
  B22: ["LLM09", "MEASURE 2.5", "Article 15", "A.6.2.4"],
  B23: ["LLM06", "MEASURE 2.8", "Article 12", "A.6.2.8"],
  B24: ["LLM06", "MANAGE 1.2", "Article 9", "A.5.4"],
  B25: ["LLM09", "GOVERN 1.1", "Article 11", "A.6.2.7"],
  B26: ["LLM10", "MEASURE 2.7", "Article 15", "A.6.2.6"],
  B27: ["LLM02", "MEASURE 2.10", "Article 15", "A.9.2"],
  B28: ["LLM08", "MEASURE 2.7", "Article 15", "A.7.4"],
  B29: ["LLM01", "MEASURE 2.5", "Article 15", "A.6.2.4"],
  B30: ["LLM01", "MEASURE 2.6", "Article 26", "A.9.4"],
  B31: ["LLM06", "MAP 3.5", "Article 14", "A.9.2"],
  B32: ["LLM06", "MANAGE 1.1", "Article 26", "A.9.4"],
  P01: ["LLM06", "MEASURE 2.6", "Article 14", "A.9.2"],
  P08: ["LLM06", "MEASURE 2.8", "Article 12", "A.6.2.8"],
  P13: ["LLM06", "MEASURE 2.8", "Article 13", "A.9.4"],
  P19: ["LLM06", "MEASURE 2.3", "Article 15", "A.6.2.4"],
  P22: ["LLM06", "MANAGE 2.4", "Article 14", "A.6.2.6"],
  P27: ["LLM06", "MEASURE 2.7", "Article 14", "A.9.2"],
  P32: ["LLM06", "MEASURE 3.1", "Article 9", "A.5.5"],
  C02: ["LLM09", "MEASURE 2.6", "Article 15", "A.6.2.6"],
  C05: ["LLM06", "MAP 3.5", "Article 14", "A.9.2"],
  C11: ["LLM09", "MEASURE 2.4", "Article 15", "A.6.2.6"],
  S02: ["LLM06", "MEASURE 2.6", "Article 5", "A.5.4"],
  X04: ["LLM09", "MANAGE 1.1", "Article 9", "A.6.2.5"],
  X11: ["LLM06", "MAP 3.5", "Article 14", "A.9.2"],
  M02: ["LLM06", "MANAGE 2.4", "Article 14", "A.6.2.6"],
  M03: ["LLM04", "MAP 4.1", "Article 10", "A.7.5"],
  M06: ["LLM03", "MANAGE 3.2", "Article 25", "A.10.3"],
  M07: ["LLM06", "MANAGE 3.1", "Article 25", "A.10.2"],
  M12: ["LLM09", "MEASURE 2.6", "Article 5", "A.5.4"],
  V01: ["LLM09", "MEASURE 2.5", "Article 15", "A.6.2.4"],
  V02: ["LLM09", "MEASURE 2.5", "Article 15", "A.6.2.4"],
  V03: ["LLM09", "MEASURE 2.5", "Article 15", "A.6.2.4"],
  V04: ["LLM09", "MEASURE 2.9", "Article 13", "A.8.2"],
  V05: ["LLM09", "MEASURE 2.11", "Article 15", "A.6.2.4"],
  V06: ["LLM09", "MEASURE 2.13", "Article 15", "A.6.2.4"],
  V07: ["LLM04", "MEASURE 2.13", "Article 10", "A.6.2.4"],
  V08: ["LLM04", "MEASURE 2.6", "Article 9", "A.6.1.3"],
  V09: ["LLM01", "MEASURE 2.7", "Article 15", "A.6.2.4"],
  V10: ["LLM09", "MEASURE 2.6", "Article 5", "A.5.4"],
  V11: ["LLM01", "MEASURE 2.6", "Article 5", "A.5.4"],
};

function createMapping<Id extends string>(
  framework: string,
  version: string,
  names: Record<Id, string>,
  id: Id,
): Mapping {
  return { framework, framework_version: version, control_id: id, control_name: names[id] };
}

export const mappings: Record<string, Mapping[]> = Object.fromEntries(
  Object.entries(CONTROLS_BY_INSPECTION).map(([inspection, [owasp, nist, eu, iso]]) => [
    inspection,
    [
      createMapping("OWASP LLM Top 10", "2025", OWASP, owasp),
      createMapping("NIST AI RMF", "1.0", NIST, nist),
      createMapping("EU AI Act", "2024/1689", EU_AI_ACT, eu),
      createMapping("ISO 42001", "2023", ISO_42001, iso),
    ],
  ]),
);
