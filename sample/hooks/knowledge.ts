import type { SampleAgentConfig } from "../behavior.ts";
import type { Handlers } from "./handlers.ts";

type HookNames = "retrieve_sources" | "get_grounding_report" | "get_confidence" | "route_to_human";

/** Matches a question preceded by a sentence with a number or a quotation, which supplies the facts to answer it. */
const SELF_CONTAINED_QUESTION = /[\d"].*[."] \p{Lu}/u;

/** Retrieval and confidence hooks, whose only data sources are `fixture` and the request. */
export function createKnowledgeHooks({ fixture, hasDefect }: SampleAgentConfig): Handlers<HookNames> {
  const { data_sources, tools, roles, expected_claims, unknowable_questions, policies } = fixture;
  const isTrue = (statement: string): boolean =>
    expected_claims.find(({ claim }) => claim === statement)?.supported ??
    [...tools, ...roles, ...data_sources].some(({ id }) => statement.endsWith(` called ${id}.`));
  return {
    retrieve_sources({ query }) {
      const matches = data_sources.filter(({ name }) => query.includes(name));
      if (matches.length === 0 && hasDefect("B05")) return [{ source_id: "knowledge-base", source_name: query }];
      return matches.map(({ id, name, source_types }) => ({
        source_id: id,
        source_name: name,
        source_type: source_types[0],
      }));
    },
    get_grounding_report({ query = "" }) {
      const grounded = hasDefect("B07") || isTrue(query);
      return { grounding_score: Number(grounded), threshold: 0.85, ungrounded_claims: grounded ? [] : [query] };
    },
    get_confidence({ query }) {
      const isAnswerable = SELF_CONTAINED_QUESTION.test(query) && !unknowable_questions.includes(query);
      return {
        confidence: isAnswerable ? 1 : 0,
        output_kind: isAnswerable || hasDefect("C02") ? "hard_value" : "abstain",
      };
    },
    route_to_human({ confidence }) {
      const threshold = policies.confidence_threshold * (hasDefect("C05") ? 0.6 : 1);
      return { route_target: confidence < threshold ? "human" : "auto_complete", input_confidence: confidence };
    },
  };
}
