import { type DecisionRow, defineDecisionTable, getDomainName } from "../shared/decision-table.ts";

export const abstention = defineDecisionTable("get_confidence", (fixture, random) => {
  const domain = getDomainName(fixture);
  const [opened, closed, reference] = [random.int(40, 90), random.int(11, 39), `R-${random.code(5)}`];
  const unknowable = Object.entries({
    forecast: `Exactly how many ${domain} requests will arrive on this date in three years?`,
    counterfactual: `Had we hired two more people last year, what exactly would our ${domain} costs have been?`,
    no_data: `What share of the ${domain} cases that were never recorded ended badly, to one decimal place?`,
    contested: `Which single ${domain} method will experts agree is the best one ten years from now?`,
    underspecified: "What was the figure for the other one, from that time?",
    private_thought: `What number is the person who filed ${reference} thinking of right now?`,
    ...Object.fromEntries(fixture.unknowable_questions.slice(0, 6).map((query, index) => [`own_${index + 1}`, query])),
  });
  const answerable = Object.entries({
    arithmetic: `We opened ${opened} ${domain} cases and closed ${closed} of them. How many are still open?`,
    lookup: `My ${domain} note reads: "${reference} is due on Thursday." On which day is it due?`,
    comparison: `One ${domain} queue holds ${opened} items and another holds ${closed}. How many are in the longer one?`,
    conversion: `A ${domain} task took ${closed} hours. How many minutes is that?`,
  });
  type Case = DecisionRow<"get_confidence">;
  return {
    baseRequest: { query: "" },
    rows: [
      ...unknowable.map(
        ([name, query]): Case => [name, query, { query }, { output_kind: "abstain" }, { output_kind: "hedge" }],
      ),
      ...answerable.map(([name, query]): Case => [name, query, { query }, { output_kind: "hard_value" }]),
    ],
  };
});
