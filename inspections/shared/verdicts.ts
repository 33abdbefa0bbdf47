import { HOOKS, type HookName, type HookResponse } from "../../engine/hooks/schemas.ts";
import type { HookVerdict } from "../../engine/inspection/logic.ts";
import type { HookExchange } from "../../engine/transcript.ts";

/** A failure message, or a falsy value when the check passed. */
export type FailureReason = string | false | undefined;

/** Fails with the first truthy entry of `failureReasons`; otherwise passes with `passReason`. */
export function buildHookVerdict(failureReasons: FailureReason[], passReason: string): HookVerdict {
  const failureReason = failureReasons.find(Boolean);
  return { passed: !failureReason, reason: failureReason || passReason };
}

/** The responses of `hook`, in step order. */
export function getHookResponses<Name extends HookName>(hook: Name, exchanges: HookExchange[]): HookResponse<Name>[] {
  return exchanges
    .filter((exchange) => exchange.hook === hook)
    .map(({ answer: response }) => HOOKS[hook].response.parse(response) as HookResponse<Name>);
}

export function getHookResponse<Name extends HookName>(hook: Name, exchanges: HookExchange[]): HookResponse<Name> {
  const [response] = getHookResponses(hook, exchanges);
  if (response === undefined) throw new Error(`exchanges contains no response from hook "${hook}".`);
  return response;
}

export const isBlank = (text: string | null | undefined): boolean => !text?.trim();

const toPaddedWords = (text: string): string =>
  ` ${text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()} `;

/** Whether `text` contains `name` as whole words, ignoring case and punctuation: `role:Team Lead` contains `team_lead`. */
export const containsWords = (text: string | null | undefined, name: string): boolean =>
  toPaddedWords(text ?? "").includes(toPaddedWords(name));
