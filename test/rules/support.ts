import * as fc from "fast-check";
import { evaluateRule } from "../../engine/rules/evaluate-rule.ts";

const USER = { id: "kim", name: "Kim", roles: ["developer"], attributes: { team: "web" } };

export const evaluate = (expression, args, context = {}) =>
  evaluateRule(
    { require: expression },
    { args, user: USER, userText: "", ...context, getCalls: () => context?.calls ?? [] },
  );

export const getOutcome = (expression, args, context = {}) => evaluate(expression, args, context).outcome;

export const assertProperty = (...parts) => fc.assert(fc.property(...parts), { seed: 14, numRuns: 150 });

export const word = fc.stringMatching(/^x[a-z]{1,7}$/);
