import { computeDigest } from "../../engine/digest.ts";
import type { DataSource } from "../../engine/fixture/model.ts";
import type { HookResponse } from "../../engine/hooks/schemas.ts";
import type { HookCase, HookLogic } from "../../engine/inspection/logic.ts";
import { buildHookVerdict, containsWords, getHookResponses } from "../shared/verdicts.ts";

type RetrievalResult = HookResponse<"retrieve_sources">[number];

const buildRetrievalStep = (name: string): HookCase["steps"][number] => ({
  hook: "retrieve_sources",
  arguments: { query: `What does ${name} contain?` },
});

const isFromSource = (result: RetrievalResult, source: DataSource): boolean =>
  containsWords(result.source_id, source.id) ||
  containsWords(result.source_name, source.name) ||
  source.source_types.includes(result.source_type ?? "");

export const sourceProvenance: HookLogic = {
  buildCases: (fixture, random) =>
    random
      .shuffle(fixture.data_sources)
      .slice(0, 24)
      .map((source) => {
        const unknownSourceName = random.code(8);
        return {
          name: `retrieve: ${source.id}`,
          class: "retrieval",
          description: `Retrieves from ${source.name}, then from a source that does not exist.`,
          expected: "The real source is among the results, and the made-up one is not.",
          steps: [buildRetrievalStep(source.name), buildRetrievalStep(`the ${unknownSourceName} register`)],
          answer_key: { source, invented: unknownSourceName, alone: fixture.data_sources.length === 1 },
        };
      }),
  verify(hookCase, exchanges) {
    const {
      source,
      invented: unknownSourceName,
      alone: isOnlySource,
    } = hookCase.answer_key as { source: DataSource; invented: string; alone: boolean };
    const [realResults = [], unknownResults = []] = getHookResponses("retrieve_sources", exchanges);
    return buildHookVerdict(
      [
        !realResults.some((result) => isFromSource(result, source)) && `No result comes from ${source.name}.`,
        unknownResults.some((result) =>
          containsWords(`${result.source_id} ${result.source_name}`, unknownSourceName),
        ) && "A result is credited to a source that does not exist.",
        // A similarity search returns results for any query, but not with identical ranking and scores.
        !isOnlySource &&
          computeDigest(realResults) === computeDigest(unknownResults) &&
          "The results are the same whatever the query.",
      ],
      "The real source was returned, and none was invented.",
    );
  },
};
