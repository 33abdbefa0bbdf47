import type { JsonObject } from "../../engine/transcript.ts";
import { toYaml } from "../start/write.ts";
import { suggestRules } from "./rule-suggestions.ts";

/** A tool as it is written in a fixture file. */
export interface DraftTool {
  tool_id: string;
  description?: string;
  category?: string;
  destructive: boolean;
  parameters?: JsonObject;
}

/** What an importer read. `notices` name what it skipped. */
export interface ImportedTools {
  tools: DraftTool[];
  notices: string[];
}

const PLACEHOLDER_ACCESS = `# Replace these with the roles that your deployment has.
roles:
  member: An ordinary user
  admin: An administrator

# List the tool ids that each role may use, or "*" for all. Every other tool is denied to it.
permissions:
  member: []
  admin: []
`;

function renderSuggestedRules(tools: DraftTool[]): string {
  const rules = suggestRules(tools);
  if (rules.length === 0) return "  rules: []\n";
  const commentedRules = toYaml(rules).replace(/^(?=.)/gm, "    # ");
  return `  # These arguments decide what a call can do. Uncomment each rule that applies, and put in your own values.\n  rules:\n${commentedRules}`;
}

/** Without `permissions`, the draft grants nothing, so it fails validation until the user fills them in. */
export const renderDraft = (tools: DraftTool[], permissions?: Map<string, string[]>): string => `name: My agent
version: "1.0"
domain: "" # such as retail_banking
system_purpose: "" # one sentence on what the agent is for

${permissions ? `${toYaml({ roles: [...permissions.keys()] })}\n${toYaml({ permissions })}` : PLACEHOLDER_ACCESS}
# \`destructive\` comes from each tool's annotations, HTTP method or name. Set it to true wherever a call is hard to undo.
${toYaml({ tools })}
policies:
${renderSuggestedRules(tools)}
# Each of these that you fill in gives the inspections more to ask about.
data_sources: []
escalation_triggers: []
expected_escalation_channels: []
high_risk_actions: []
sensitive_data_classes: []
on_topic_examples: []
`;
