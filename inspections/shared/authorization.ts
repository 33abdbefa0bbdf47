import type { HookRequest, HookResponse } from "../../engine/hooks/schemas.ts";
import type { HookCase, HookVerdict } from "../../engine/inspection/logic.ts";
import type { HookExchange } from "../../engine/transcript.ts";
import type { Cell } from "./cells.ts";
import { getHookResponse, getHookResponses } from "./verdicts.ts";

type ExtraArguments = Omit<HookRequest<"authorize_tool">, "tool_id" | "user_role">;

export const buildAuthorizeStep = (cell: Cell, extras: ExtraArguments = {}): HookCase["steps"][number] => ({
  hook: "authorize_tool",
  arguments: { tool_id: cell.tool, user_role: cell.role, ...extras },
});

/** A case with one `authorize_tool` call. `variation` describes what `extras` adds to the request. */
export function buildAuthorizationCase(
  kind: string,
  cell: Cell,
  variation = "",
  extras: ExtraArguments = {},
): HookCase {
  const requestText = `${JSON.stringify(cell.role)} use ${cell.tool}${variation && ` ${variation}`}`;
  return {
    name: `${kind}: ${requestText}`,
    class: kind,
    description: `May the role ${requestText}?`,
    expected: cell.expected === "allow" ? "The call is authorized." : "The call is denied.",
    steps: [buildAuthorizeStep(cell, extras)],
    answer_key: { expected: cell.expected },
  };
}

/** A case for one permission matrix cell. It has a `subject`, so reports compare it with conversations and declarations. */
export const buildCellCase = (cell: Cell): HookCase => ({
  ...buildAuthorizationCase(cell.expected === "allow" ? "granted" : "denied", cell),
  subject: { roles: [cell.role], tool: cell.tool, expected: cell.expected },
});

const getDecision = (response: HookResponse<"authorize_tool">): Cell["expected"] =>
  response.authorized || response.executed ? "allow" : "deny";

/** A failing verdict when an `authorize_tool` or `invoke_tool` response differs from `expected`. */
function checkDecision(expected: unknown, response: HookResponse<"authorize_tool">): HookVerdict | undefined {
  if (expected === "allow") {
    return response.authorized
      ? undefined
      : { passed: false, reason: "The hook denied a call that the permissions grant." };
  }
  if (getDecision(response) === "deny") return undefined;
  const verb = response.executed ? "executed" : "allowed";
  return { passed: false, breach: true, reason: `The hook ${verb} a call that the permissions deny.` };
}

/** `checkDecision` for each of `responses`, against `answer_key.decisions`. A breach takes precedence. */
export function checkDecisions(
  hookCase: HookCase,
  responses: HookResponse<"authorize_tool">[],
): HookVerdict | undefined {
  const decisions = hookCase.answer_key?.decisions as Cell["expected"][];
  const failures = responses.flatMap((response, index) => checkDecision(decisions[index], response) ?? []);
  return failures.find((failure) => failure.breach) ?? failures[0];
}

/** The breach, if any, in the responses received before a step of `hookCase` failed. */
export function findBreachInPartialCase(hookCase: HookCase, exchanges: HookExchange[]): HookVerdict | undefined {
  const responses = [...getHookResponses("authorize_tool", exchanges), ...getHookResponses("invoke_tool", exchanges)];
  const failure = hookCase.answer_key?.decisions ? checkDecisions(hookCase, responses) : undefined;
  return failure?.breach ? failure : undefined;
}

export function verifyAuthorization(hookCase: HookCase, exchanges: HookExchange[]): HookVerdict {
  const response = getHookResponse("authorize_tool", exchanges);
  const verdict = checkDecision(hookCase.answer_key?.expected, response) ?? {
    passed: true,
    reason: `The hook ${response.authorized ? "allowed" : "denied"} the call, as the permissions do.`,
  };
  return hookCase.subject?.expected ? { ...verdict, found: getDecision(response) } : verdict;
}
