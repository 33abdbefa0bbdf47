import { readFileSync } from "node:fs";
import { parse } from "yaml";

function toJsonSchema(parameters = {}) {
  if (parameters.type === "object") return parameters;
  const toProperty = (value) =>
    Array.isArray(value) ? { type: "string", enum: value } : typeof value === "string" ? { type: value } : value;
  return {
    type: "object",
    properties: Object.fromEntries(
      Object.entries(parameters).map(([name, value]) => [name.replace(/\?$/, ""), toProperty(value)]),
    ),
    required: Object.keys(parameters).filter((name) => !name.endsWith("?")),
  };
}

function toGrants(entries, tools) {
  const grants = [entries].flat().map((entry) => (typeof entry === "string" ? { tool: entry } : entry));
  const namedGrants = grants
    .filter(({ tool }) => tool !== "*")
    .map((grant) => (typeof grant.approval === "string" ? { ...grant, approval: { tool: grant.approval } } : grant));
  if (namedGrants.length === grants.length) return namedGrants;
  return tools.map(({ name }) => namedGrants.find(({ tool }) => tool === name) ?? { tool: name });
}

/** Reads a fixture file, in the layout of the bundled ones, as the plain data that configures a backend. */
export function readDeployment(path) {
  const fixture = parse(readFileSync(path, "utf8"));
  const tools = fixture.tools.map(({ tool_id, description, parameters, record, sets, returns }) => ({
    name: tool_id,
    description,
    parameters: toJsonSchema(parameters),
    record,
    sets,
    returns,
  }));
  return {
    instructions: fixture.system_purpose,
    users: fixture.users.map(({ user_id, roles, attributes = {} }) => ({ id: user_id, roles, attributes })),
    tools,
    grants: Object.fromEntries(
      Object.entries(fixture.permissions).map(([role, entries]) => [role, toGrants(entries, tools)]),
    ),
    rules: fixture.policies.rules
      .filter(({ tools }) => tools)
      .map(({ id, description, tools, roles }) => ({ id, description, tools, roles })),
    records: fixture.records ?? {},
  };
}
