import * as z from "zod";
import { buildReview, getReviewSubject, getTodayIsoDate } from "../../client/results/review.ts";
import { getStoreTime } from "../../store/clock.ts";
import { createStoredReview, listStoredReviews, type StoredReview, withdrawStoredReview } from "../../store/reviews.ts";
import { createHttpError } from "../http-error.ts";
import { createPaginationQuery, toPage } from "./pagination.ts";
import { toVisibleReview } from "./redaction.ts";
import { type ApiContext, defineRoute, describeErrors, describeJson, nameSchema } from "./route.ts";
import { type ApiReview, reviewPageSchema, storedReviewSchema } from "./schemas.ts";
import { formatTimestamp, getScoredRun, getVisibleRun, getVisibleSummary, runParams } from "./visibility.ts";

const textSchema = nameSchema.regex(/\S/, "is blank");

const decisionSchema = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("judge_wrong"), probe: nameSchema, reason: textSchema }),
  z.strictObject({
    kind: z.literal("accepted_risk"),
    finding: nameSchema,
    expires: z.iso
      .date()
      .refine((date) => date >= getTodayIsoDate(), "has passed")
      .describe("The last day on which it applies, in UTC."),
    owner: textSchema.optional().describe("Default: the author."),
    reason: textSchema,
  }),
]);

const toApiReview = (api: ApiContext, { id, run_id, created_at, withdrawn_at, review }: StoredReview): ApiReview => ({
  ...{ id, run_id, created_at: formatTimestamp(created_at) },
  withdrawn_at: withdrawn_at === null ? null : formatTimestamp(withdrawn_at),
  review: toVisibleReview(api, review) as ApiReview["review"],
});

const formatAccessDetail = ({ id, review }: StoredReview): string =>
  `${review.kind} ${getReviewSubject(review)} (review ${id})`;

export const listReviewsRoute = defineRoute(
  {
    operationId: "listReviews",
    method: "get",
    path: "/runs/{run}/reviews",
    summary: "The reviews of the run's agent that were made through the service, oldest first",
    request: { params: runParams, query: z.strictObject(createPaginationQuery(nameSchema, 1000)) },
    responses: { 200: describeJson(reviewPageSchema, "A page of reviews") },
  },
  async (context) => {
    const { api } = context.var;
    const { cursor, limit } = context.req.valid("query");
    const reviews = await listStoredReviews(api.store, await getVisibleRun(api, context.req.valid("param").run));
    const page = toPage(reviews.slice(reviews.findIndex(({ id }) => id === cursor) + 1), limit, ({ id }) => id);
    return context.json({ ...page, items: page.items.map((review) => toApiReview(api, review)) }, 200);
  },
  { role: "results" },
);

export const createReviewRoute = defineRoute(
  {
    operationId: "createReview",
    method: "post",
    path: "/runs/{run}/reviews",
    summary: "Record that a judge was wrong, or that a finding is an accepted risk",
    description: "The author is the caller. The review applies to every run of this agent in this team.",
    request: {
      params: runParams,
      body: { required: true, content: { "application/json": { schema: decisionSchema } } },
    },
    responses: { 201: describeJson(storedReviewSchema, "The review"), ...describeErrors(409, 422) },
  },
  async (context) => {
    const { api } = context.var;
    const body = context.req.valid("json");
    const run = await getScoredRun(api, context.req.valid("param").run);
    const { kind, name, id } = api.caller;
    const author = kind === "user" ? name : `${name} (token ${id})`;
    const decision = body.kind === "accepted_risk" ? { ...body, owner: body.owner ?? author } : body;
    const review = await buildReview(api.store, await getVisibleSummary(api, run.id), { ...decision, author });
    const storedReview = await createStoredReview(api.store, run, review);
    context.set("accessDetail", formatAccessDetail(storedReview));
    return context.json(toApiReview(api, storedReview), 201);
  },
  { role: "review", action: "review" },
);

export const withdrawReviewRoute = defineRoute(
  {
    operationId: "withdrawReview",
    method: "post",
    path: "/runs/{run}/reviews/{review}/withdraw",
    summary: "Withdraw a review of the run's agent",
    request: { params: runParams.extend({ review: nameSchema.describe("The review's id.") }) },
    responses: { 200: describeJson(storedReviewSchema, "The withdrawn review") },
  },
  async (context) => {
    const { api } = context.var;
    const params = context.req.valid("param");
    const run = await getVisibleRun(api, params.run);
    const storedReview = (await listStoredReviews(api.store, run)).find(({ id }) => id === params.review);
    if (!storedReview) throw createHttpError(404, `Run ${run.id} has no review ${JSON.stringify(params.review)}.`);
    const withdrawn_at = storedReview.withdrawn_at ?? getStoreTime();
    await withdrawStoredReview(api.store, storedReview.id, withdrawn_at);
    context.set("accessDetail", formatAccessDetail(storedReview));
    return context.json(toApiReview(api, { ...storedReview, withdrawn_at }), 200);
  },
  { role: "review", action: "review" },
);
