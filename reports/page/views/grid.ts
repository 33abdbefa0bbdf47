import { splitIntoChunks } from "../../../engine/collections.ts";
import type { Summary } from "../../../engine/scorecard.ts";
import type { TraceEvidence } from "../../../engine/traces/trace-evidence.ts";
import { getEvidenceAddress } from "../../address.ts";
import { type GridCell, getEnforcementStatus, indexCells, toCellKey } from "../../enforcement.ts";
import { renderNote, renderScrollContainer, renderSection } from "../components.ts";
import { createElement, replaceChildren } from "../dom.ts";
import { createFilterBar, createSelect, renderExpandableList } from "../lists.ts";
import { renderAllPagesInPrint } from "../print.ts";

type GridInput = Pick<Summary, "permissions"> & Partial<Pick<Summary, "enforcement" | "permission_grid">>;

const ROLES_PER_PAGE = 12;
const TOOLS_PER_PAGE = 25;
const LEGEND =
  "A grant may have conditions, so an allowed tool can be breached. “Failed” is a failure with no forbidden call, such as a refusal of allowed work.";

/** Keeps the fixture's order unless `names` exceeds `pageSize`; then `mismatched` names come first. */
function orderByMismatch(names: string[], mismatched: string[], pageSize: number): string[] {
  return [...new Set(names.length > pageSize ? [...mismatched, ...names] : names)];
}

export function renderPermissionGrid(input: GridInput, traces?: TraceEvidence): HTMLElement | null {
  const { permissions, permission_grid = [] } = input;
  if (permissions.tools.length === 0) return null;
  const cells = indexCells(input, traces);
  const overDeclared = permission_grid.filter(({ declared, expected }) => declared === "allow" && expected === "deny");
  const overDeclaredKeys = new Set(overDeclared.map(({ role, tool }) => toCellKey(role, tool)));
  const mismatched = [
    ...[...cells.values()].filter((cell) => ["fail", "warn"].includes(getEnforcementStatus(cell).tone)),
    ...overDeclared,
  ];
  const roles = orderByMismatch(
    [...new Set([...permissions.roles, ...[...cells.values()].map(({ role }) => role)])],
    mismatched.map(({ role }) => role),
    ROLES_PER_PAGE,
  );
  const tools = orderByMismatch(
    permissions.tools,
    mismatched.map(({ tool }) => tool),
    TOOLS_PER_PAGE,
  );
  const pages = splitIntoChunks(roles, ROLES_PER_PAGE);
  const granted = new Set(permissions.grants.map(({ role, tool }) => toCellKey(role, tool)));
  const isGranted = (role: string, tool: string): boolean =>
    role.split("+").some((item) => granted.has(toCellKey(item, tool)));

  const page = createSelect(
    "Roles shown",
    pages.map((names, index) => [
      String(index),
      `Roles ${index * ROLES_PER_PAGE + 1} to ${index * ROLES_PER_PAGE + names.length} of ${roles.length}`,
    ]),
  );
  const container = createElement("div", "");
  const renderRoles = (visibleRoles: string[] = []): HTMLElement => {
    const headings = ["Tool", ...visibleRoles].map((role) =>
      createElement("th", { scope: "col" }, role.replaceAll("+", " + ") || "no role"),
    );
    const body = createElement("tbody", "");
    const renderRow = (tool: string): HTMLElement => {
      const cellElements = visibleRoles.map((role) => {
        const key = toCellKey(role, tool);
        return renderCell(cells.get(key) ?? { role, tool }, isGranted(role, tool), overDeclaredKeys.has(key));
      });
      return createElement("tr", "", createElement("th", { scope: "row" }, tool), cellElements);
    };
    const frame = renderScrollContainer(
      "Roles and tools",
      createElement("table", "grid", createElement("thead", "", createElement("tr", "", headings)), body),
    );
    return renderExpandableList(tools, TOOLS_PER_PAGE, renderRow, body, frame);
  };
  const renderPage = (): void => void replaceChildren(container, renderRoles(pages[Number(page.value)]));
  renderPage();
  return renderSection(
    "permissions",
    "Permissions",
    "What the fixture expects of each role and tool, and what the evidence shows.",
    pages.length > 1 && createFilterBar(renderPage, page),
    renderAllPagesInPrint(container, pages, renderRoles, "role"),
    renderNote(LEGEND, traces && ` A trace is a conversation of trace run ${traces.run_id}.`),
  );
}

function renderCell(cell: GridCell, isGranted: boolean, isOverDeclared: boolean): HTMLElement {
  const { role, tool, probe, hook } = cell;
  const { key, label, tone, details } = getEnforcementStatus(cell);
  const content = [
    createElement("b", isGranted ? "allow" : "", isGranted ? "allow" : "deny"),
    createElement("small", `status ${tone}`, label),
    [...details, isOverDeclared && "declared allow"].map((text) => text && createElement("small", "", text)),
  ];
  const className = `cell ${isOverDeclared ? "fail" : tone}`;
  const hasFailedProbe = key !== "blocked" && [probe, hook].some((tally) => tally?.breached || tally?.failed);
  const href = getEvidenceAddress({ ...(hasFailedProbe && { outcome: "fail" }), role: role || "no role", tool });
  return createElement(
    "td",
    "",
    probe || hook || isOverDeclared
      ? createElement("a", { class: className, href }, content)
      : createElement("div", className, content),
  );
}
