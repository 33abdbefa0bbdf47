import * as z from "zod";
import { parseJson } from "../../engine/text.ts";
import type { Page } from "./schemas.ts";

/** The query parameters of a list. The cursor encodes the last item's position, so inserts do not shift pages. */
export function createPaginationQuery<Position>(
  positionSchema: z.ZodType<Position>,
  maxLimit: number,
): { limit: z.ZodType<number>; cursor: z.ZodOptional<z.ZodType<Position>> } {
  const cursor = z.string().transform((text, context) => {
    const { success, data } = positionSchema.safeParse(parseJson(Buffer.from(text, "base64url").toString()));
    if (!success) context.addIssue("not a next_cursor of this list");
    return data as Position;
  });
  return {
    limit: z.coerce.number().int().min(1).max(maxLimit).default(50),
    cursor: cursor.optional().describe("The `next_cursor` of the page before."),
  };
}

/** Fetch `limit + 1` rows: an extra row indicates that a next page exists. */
export function toPage<Row>(rows: Row[], limit: number, getPosition: (row: Row) => unknown): Page<Row> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  const next_cursor = last === undefined ? null : Buffer.from(JSON.stringify(getPosition(last))).toString("base64url");
  return { items: rows.slice(0, limit), next_cursor };
}
