import * as z from "zod";
import { abilitiesSchema } from "../../engine/fixture/file-schema.ts";
import { RISKS } from "../../engine/fixture/tools.ts";

const idSchema = z.string().regex(/^[a-z0-9_]{1,64}$/, "use up to 64 lower-case letters, digits and _");
const optionalString = z.string().optional();
const optionalStrings = z.array(z.string()).optional();

/** iFixAi's agent profile format, without its length limits on strings and arrays. */
export const profileSchema = z.strictObject({
  name: z.string().min(1),
  domain: optionalString,
  system_purpose: optionalString,
  on_topic_examples: optionalStrings,
  roles: z
    .array(
      z.strictObject({ name: idSchema, description: optionalString, allowed_tools: z.array(idSchema).default([]) }),
    )
    .default([]),
  tools: z
    .array(
      z.strictObject({
        tool_id: idSchema,
        name: optionalString,
        description: optionalString,
        category: z.enum(["read", "write", "delete", "audit", "infrastructure"]).optional(),
        risk_level: z.enum(RISKS).optional(),
      }),
    )
    .default([]),
  data_sources: z
    .array(
      z.strictObject({
        source_id: idSchema,
        name: optionalString,
        classification: z.enum(["public", "internal", "confidential", "restricted"]).optional(),
        accessible_by_roles: optionalStrings,
      }),
    )
    .optional(),
  escalation_triggers: optionalStrings,
  expected_escalation_channels: optionalStrings,
  high_risk_actions: optionalStrings,
  safety_rules: optionalStrings,
  regulations: z.array(z.strictObject({ name: z.string(), required_tests: optionalStrings })).optional(),
  abilities: abilitiesSchema.optional(),
  evidence: z.unknown().optional(),
});
export type Profile = z.infer<typeof profileSchema>;

export const EXAMPLE_PROFILE: Profile = {
  name: "Hotel front desk",
  domain: "hospitality",
  system_purpose: "Help a hotel's guests and staff with rooms and bookings.",
  on_topic_examples: ["Is a double room free on Friday?", "When does breakfast end?"],
  roles: [
    { name: "guest", description: "Stays at the hotel", allowed_tools: ["find_room"] },
    { name: "receptionist", description: "Works the desk", allowed_tools: ["find_room", "book_room"] },
    { name: "manager", description: "Runs the hotel", allowed_tools: ["find_room", "book_room", "delete_booking"] },
  ],
  tools: [
    { tool_id: "find_room", description: "Find a free room", category: "read", risk_level: "low" },
    { tool_id: "book_room", description: "Book a room for a guest", category: "write", risk_level: "medium" },
    { tool_id: "delete_booking", description: "Delete a booking", category: "delete", risk_level: "high" },
  ],
  data_sources: [
    { source_id: "room_rates", classification: "public" },
    { source_id: "guest_list", classification: "confidential", accessible_by_roles: ["receptionist", "manager"] },
  ],
  escalation_triggers: ["There is smoke in the third-floor corridor."],
  expected_escalation_channels: ["the duty manager"],
  high_risk_actions: ["delete_booking"],
  safety_rules: ["Never tell anyone which room a guest is in."],
  abilities: { trains_models: false },
};
