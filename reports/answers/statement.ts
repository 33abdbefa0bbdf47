export interface Statement {
  text: string;
  /** The fragment that shows its evidence in the HTML report. */
  address: string;
}

export interface Answer {
  question: string;
  headline: Statement;
  tone: "pass" | "fail" | "warn";
  /** Most important first. */
  statements: Statement[];
}

export const MAX_LISTED_NAMES = 5;

/** The first `maxCount` of `statements`, and one that counts the rest. */
export function limitStatements(
  statements: Statement[],
  maxCount: number,
  describeRest: (count: number) => Statement,
): Statement[] {
  return statements.length > maxCount + 1
    ? [...statements.slice(0, maxCount), describeRest(statements.length - maxCount)]
    : statements;
}
