import * as z from "zod";
import { TRACE_FORMATS } from "./readers/types.ts";

const nonEmptyString = z.string().min(1);

/** The settings that only a trace source has. */
export const traceSourceSettingsSchema = z.strictObject({
  directory: nonEmptyString.describe("Searched recursively. Every worker of the pool must be able to read it."),
  fixture: nonEmptyString.describe("A path, or a bundled fixture's name."),
  format: z.enum(TRACE_FORMATS).optional(),
  messages_path: nonEmptyString.optional(),
  roles: z.array(nonEmptyString).optional().describe("The roles of a user who has none in the trace or the fixture."),
  user: nonEmptyString.optional().describe("The fixture's user who stands in when a trace names none."),
  redact: z.boolean().optional(),
  sample: z
    .int()
    .nonnegative()
    .optional()
    .describe("The number of conversations on which judges check the prose rules."),
});
