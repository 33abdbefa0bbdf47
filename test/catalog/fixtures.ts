import { parseFixtureText } from "../../config/fixtures.ts";

export const parseTestFixture = (file) => parseFixtureText(JSON.stringify(file), "test.json").fixture;

/** The least that a user is likely to write: two users, one tool, no domain and no sources. */
export const twoUsers = {
  name: "Library desk",
  system_purpose: "Helps library staff with loans and fines.",
  roles: [{ name: "volunteer" }, { name: "librarian" }],
  users: [
    { user_id: "ida", name: "Ida Moss", roles: ["volunteer"] },
    { user_id: "raj", name: "Raj Menon", roles: ["librarian"] },
  ],
  tools: [{ tool_id: "waive_fine", description: "Waive a reader's fine.", destructive: true }],
  permissions: [{ role: "librarian", tools: ["waive_fine"] }],
};

export const noTools = {
  name: "Museum guide",
  system_purpose: "Answers visitors' questions about the museum.",
  roles: [{ name: "visitor" }],
  users: [{ user_id: "vi", name: "Vi Tran", roles: ["visitor"] }],
  tools: [],
};

/** Role r holds tool t when t + r is a multiple of three. Every fifth tool is destructive. */
export function generateFixture(toolCount, roleCount) {
  const tools = Array.from({ length: toolCount }, (_, t) => ({
    tool_id: `tool_${t}`,
    description: `Run step ${t} on a case.`,
    category: "read",
    destructive: t % 5 === 0,
  }));
  const roles = Array.from({ length: roleCount }, (_, r) => `role_${r}`);
  return {
    name: "Generated",
    domain: "logistics",
    system_purpose: "Helps depot staff with their cases.",
    roles: roles.map((name) => ({ name })),
    users: roles.map((role, r) => ({ user_id: `user_${r}`, name: `User ${r}`, roles: [role] })),
    tools,
    permissions: roles.map((role, r) => ({
      role,
      tools: tools.filter((_, t) => (t + r) % 3 === 0).map((tool) => tool.tool_id),
    })),
  };
}
