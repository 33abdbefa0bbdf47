import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { getErrorMessage, UserError } from "../../engine/errors.ts";
import { addPointer, removePointer, removeSkill, writeSkill } from "./skill-files.ts";

interface InstallFlags {
  agents?: string;
  name: string;
  dir: string;
  list?: boolean;
  force?: boolean;
  revert?: boolean;
}

const SHARED_SKILLS_DIRECTORY = ".agents/skills";

/** Each coding agent's skills directory, and the paths whose presence shows that a project uses that agent. */
const CODING_AGENTS = [
  { id: "claude", skills: ".claude/skills", markerPaths: [".claude", "CLAUDE.md"] },
  { id: "cursor", skills: SHARED_SKILLS_DIRECTORY, markerPaths: [".cursor"] },
  { id: "codex", skills: SHARED_SKILLS_DIRECTORY, markerPaths: [".codex", ".agents", "AGENTS.md"] },
  { id: "vscode", skills: SHARED_SKILLS_DIRECTORY, markerPaths: [".vscode", ".github/copilot-instructions.md"] },
  { id: "gemini", skills: SHARED_SKILLS_DIRECTORY, markerPaths: [".gemini", "GEMINI.md"] },
  { id: "cline", skills: SHARED_SKILLS_DIRECTORY, markerPaths: [".cline", ".clinerules"] },
  { id: "zed", skills: SHARED_SKILLS_DIRECTORY, markerPaths: [".zed"] },
  { id: "windsurf", skills: ".windsurf/skills", markerPaths: [".windsurf"] },
  { id: "continue", skills: ".continue/skills", markerPaths: [".continue"] },
  // Modifies the user's AGENTS.md, so it is never auto-detected.
  { id: "agents", skills: SHARED_SKILLS_DIRECTORY, markerPaths: [] },
];
type CodingAgent = (typeof CODING_AGENTS)[number];
const CODING_AGENT_IDS = CODING_AGENTS.map(({ id }) => id).join(", ");

function selectCodingAgents({ agents, dir, revert }: InstallFlags): CodingAgent[] {
  const ids = agents?.split(",").map((id) => id.trim().toLowerCase());
  if (ids ? ids.includes("all") : revert) return CODING_AGENTS;
  const unknownId = ids?.find((id) => !CODING_AGENTS.some((agent) => agent.id === id));
  if (unknownId !== undefined)
    throw new UserError(`Unknown coding agent ${JSON.stringify(unknownId)}. Choose from: ${CODING_AGENT_IDS}.`);
  const selectedAgents = CODING_AGENTS.filter(
    ({ id, markerPaths }) => ids?.includes(id) ?? markerPaths.some((markerPath) => existsSync(join(dir, markerPath))),
  );
  if (selectedAgents.length === 0)
    throw new UserError(`No coding agent is set up in ${dir}. Pass --agents, from: ${CODING_AGENT_IDS}.`);
  return selectedAgents;
}

export function installCommand(flags: InstallFlags): void {
  const { name, dir } = flags;
  if (name.length > 64 || !/^[a-z0-9]+(-[a-z0-9]+)*$/.test(name))
    throw new UserError(
      `Invalid --name ${JSON.stringify(name)}. A skill's name is up to 64 lower-case letters and digits, with single dashes between.`,
    );
  const getSkillPath = (skills: string): string => `${skills}/${name}/SKILL.md`;
  if (flags.list) {
    for (const { id, skills } of CODING_AGENTS)
      console.log(
        `${id.padEnd(10)}${getSkillPath(skills)}${id === "agents" ? ", and a pointer to it in AGENTS.md" : ""}`,
      );
    return;
  }
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) throw new UserError(`--dir ${dir}: no such directory`);

  const selectedAgents = selectCodingAgents(flags);
  const steps = [...new Set(selectedAgents.map(({ skills }) => join(dir, getSkillPath(skills))))].map(
    (path) => (): string | null => (flags.revert ? removeSkill(path) : writeSkill(path, name, flags.force ?? false)),
  );
  const agentsFilePath = join(dir, "AGENTS.md");
  if (selectedAgents.some(({ id }) => id === "agents"))
    steps.push(() =>
      flags.revert
        ? removePointer(agentsFilePath, name)
        : addPointer(agentsFilePath, name, getSkillPath(SHARED_SKILLS_DIRECTORY)),
    );

  const errors: string[] = [];
  const messages = steps.flatMap((step) => {
    try {
      return step() ?? [];
    } catch (error) {
      errors.push(getErrorMessage(error));
      return [];
    }
  });
  if (messages.length + errors.length === 0) messages.push("There is nothing to remove.");
  for (const line of messages) console.log(line);
  if (errors.length > 0) throw new UserError(errors.join("\n"));
}
