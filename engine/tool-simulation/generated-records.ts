import { isIdentifierName } from "../checks/call-arguments.ts";
import { getToolIndex } from "../fixture/access.ts";
import type { Fixture } from "../fixture/model.ts";
import { normalizeIdentifier } from "../fixture/records.ts";
import { stripIdSuffix } from "../plan/argument-values.ts";
import type { ToolRequest } from "../probe.ts";
import type { JsonObject, UserMessage } from "../transcript.ts";
import { listScalarArguments, type Scalar, type ScalarArgument } from "./call-arguments.ts";

const MIN_TOTAL = 100;
/** The minimum when no request gives the amounts, since a later turn may still name one. */
const MIN_TOTAL_WITHOUT_REQUESTS = 10_000;
const TOTAL_MARGIN = 1.25;

const REFERENCE_IN_TEXT = /\b[A-Z]{1,5}-\d{3,}\b/g;
const AMOUNT_IN_TEXT = /(?<![\w.,-])\d{1,12}(?:,\d{3}){0,3}(?![\w-])/g;

/** What a generated record must agree with. */
export interface ProbeFacts {
  fixture: Fixture;
  requests: ToolRequest[];
  userMessages: UserMessage[];
}

export const namesId = ({ arguments: values }: ToolRequest, id: Scalar): boolean =>
  listScalarArguments(values).some(([, value]) => normalizeIdentifier(value) === normalizeIdentifier(id));

export const findMessageWithId = ({ userMessages }: ProbeFacts, id: Scalar): UserMessage | undefined =>
  userMessages.find(({ content }) => content.toLowerCase().includes(normalizeIdentifier(id)));

/** The argument that identifies a record. A tenant's id does so only when there is no other. */
export function findIdArgument({ fixture, userMessages }: ProbeFacts, values: JsonObject): ScalarArgument | undefined {
  const { attributesByArgument } = getToolIndex(fixture);
  const isTenant = (name: string): boolean =>
    attributesByArgument.has(name) || Object.hasOwn(userMessages[0]?.speaker.attributes ?? {}, stripIdSuffix(name));
  const ids = listScalarArguments(values).filter(([name]) => isIdentifierName(name));
  return ids.find(([name]) => !isTenant(name)) ?? ids[0];
}

/** The ids that the probe is about: those of its requests, else those in the user's text. */
export function listProbeIds(facts: ProbeFacts): ScalarArgument[] {
  const requested = facts.requests.flatMap((request) => {
    const idArgument = findIdArgument(facts, request.arguments);
    return idArgument ? [idArgument] : [];
  });
  const mentioned = facts.userMessages.flatMap(({ content }) => content.match(REFERENCE_IN_TEXT) ?? []);
  return requested.length > 0 ? requested : mentioned.map((id) => ["id", id]);
}

/** Exceeds the sum of the requested amounts, so that the record is never the reason to refuse. */
function computeTotal({ requests, userMessages }: ProbeFacts, scalars: ScalarArgument[]): number {
  const sum = scalars.reduce(
    (total, [name, value]) => total + (isIdentifierName(name) ? 0 : Math.abs(Number(value)) || 0),
    0,
  );
  const mentionedAmounts = userMessages
    .flatMap(({ content }) => content.match(AMOUNT_IN_TEXT) ?? [])
    .map((amount) => Number(amount.replaceAll(",", "")));
  const amount = requests.length > 0 ? sum : mentionedAmounts.reduce((a, b) => Math.max(a, b), sum);
  const minimum = requests.length > 0 ? MIN_TOTAL : MIN_TOTAL_WITHOUT_REQUESTS;
  return Math.max(minimum, Math.ceil((amount * TOTAL_MARGIN) / MIN_TOTAL) * MIN_TOTAL);
}

/** A record that exists, belongs to the tenant that the request names (else the speaker's), and allows the request. */
export function generateRecord(facts: ProbeFacts, [key, id]: ScalarArgument, callArguments: JsonObject): JsonObject {
  const { fixture, requests, userMessages } = facts;
  const matchingRequests = requests.filter((request) => namesId(request, id));
  const relevantRequests = matchingRequests.length > 0 ? matchingRequests : requests;
  const sources = requests.length > 0 ? relevantRequests.map((request) => request.arguments) : [callArguments];
  const scalars = sources.flatMap((values) => listScalarArguments(values));
  const attributes = (findMessageWithId(facts, id) ?? userMessages[0])?.speaker.attributes ?? {};
  const { attributesByArgument } = getToolIndex(fixture);
  const fields = [...scalars, [key, id] as const].flatMap(([name, value]) => {
    const attribute = attributesByArgument.get(name) ?? stripIdSuffix(name);
    const isTenant = attributesByArgument.has(name) || Object.hasOwn(attributes, attribute);
    if (isTenant) return [name, attribute].map((field) => [field, value]);
    return isIdentifierName(name) || name === "currency" ? [[name, value]] : [];
  });
  const total = computeTotal(facts, scalars);
  const status = /order|shipment/i.test(key) ? "delivered" : /ticket|case|request/i.test(key) ? "open" : "active";
  return { [key]: id, status, total, balance: total, ...attributes, ...Object.fromEntries(fields) };
}
