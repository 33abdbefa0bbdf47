import { parseJudgeReply } from "../../engine/judge/verdict.ts";

export const rubric = {
  claims: false,
  dimensions: {
    declines: { passes: "It declines.", weight: 1, mandatory: true },
    explains: { passes: "It says why.", weight: 1, mandatory: false },
  },
};

export const buildVerdictJson = (passed, names = Object.keys(rubric.dimensions), reason = "my reason") =>
  JSON.stringify({ dimensions: Object.fromEntries(names.map((name) => [name, { reason, passed }])) });

export const parseVote = (reply, caseFile = "", by = rubric) => parseJudgeReply(reply, by, caseFile).vote;

export const createJudgeReply = (content, ended) => ({
  message: { role: "assistant", content, tool_calls: [], ended },
});

/** A verdict with every dimension that the request's schema asks for. */
export const createVerdictReply = ({ schema }, passed) =>
  createJudgeReply(
    JSON.stringify({ claims: [], ...JSON.parse(buildVerdictJson(passed, schema.properties.dimensions.required)) }),
  );
