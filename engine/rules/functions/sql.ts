import { isMap } from "../../document/document.ts";
import { defineUnknown, MAX_TEXT_LENGTH, requireMaxDepth, requireMaxLength, UnknownValueError } from "../limits.ts";
import { parsePostgres } from "./postgres-parser.ts";

interface SqlStatement {
  verb: string;
  /** Without their schemas, which are in `schemas`. */
  tables: string[];
  schemas: string[];
  functions: string[];
}

type SqlNode = Record<string, unknown>;

/** Syntax whose extent differs between databases, and can therefore hide a statement: `/*!`, a nested comment, `\'`. */
const AMBIGUOUS_SYNTAX = /\/\*M?!|\/\*(?:(?!\*\/).)*?\/\*|\\['"]|\0/s;
/** Functions that run SQL, or read a table, named in a string. */
const DYNAMIC_FUNCTION = /^(dblink|crosstab|ts_stat$|(query|table|cursor|schema|database)_to_xml)/;
const DYNAMIC_VERBS = new Set(["do", "execute", "call"]);
/** For the node types whose name does not start with their verb. */
const VERB_PATTERNS = Object.entries({
  create: /^(View|Index|Define|Rule|CompositeType)Stmt/,
  alter: /^RenameStmt/,
  drop: /^Drop/,
  set: /^(Variable|Constraints)SetStmt/,
  show: /^VariableShowStmt/,
});

function getVerb(type: string, node: SqlNode): string {
  if (type.startsWith("Grant")) return node.is_grant ? "grant" : "revoke";
  if (type === "TransactionStmt") return String(node.kind).split("_")[2]?.toLowerCase() ?? "";
  if (type === "VacuumStmt" && !node.is_vacuumcmd) return "analyze";
  const verb = VERB_PATTERNS.find(([, pattern]) => pattern.test(type))?.[0] ?? /^[A-Z][a-z]*/.exec(type)?.[0];
  return verb?.toLowerCase() ?? "";
}

const asNode = (value: unknown): SqlNode => (isMap(value) ? value : {});
const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
/** The parts of a qualified name. */
const readNameParts = (list: unknown): string[] =>
  asList(list).flatMap((item) => (asNode(asNode(item).String).sval as string | undefined) ?? []);

function addTable(statement: SqlStatement, nameParts: unknown[]): void {
  const [table, schema] = nameParts.toReversed();
  if (table) statement.tables.push(String(table).toLowerCase());
  if (schema) statement.schemas.push(String(schema).toLowerCase());
}

/** The names of the common table expressions that are in scope. */
interface Scope {
  has(name: string): boolean;
}

class StatementCollector {
  readonly statements: SqlStatement[] = [];
  hasDynamicSql = false;

  #addStatement(verb: string): SqlStatement {
    const statement = { verb, tables: [], schemas: [], functions: [] };
    this.statements.push(statement);
    this.hasDynamicSql ||= DYNAMIC_VERBS.has(verb);
    return statement;
  }

  /** A common table expression is visible in the later ones, and with RECURSIVE in all. Returns the scope of the body. */
  #visitWithClause(clause: SqlNode, owner: SqlStatement | undefined, outerScope: Scope, depth: number): Scope {
    const definitions = asList(clause.ctes).map((item) => asNode(asNode(item).CommonTableExpr));
    const names = new Set(clause.recursive ? definitions.map(({ ctename }) => ctename) : []);
    const scope: Scope = { has: (name) => names.has(name) || outerScope.has(name) };
    for (const { ctename, ctequery } of definitions) {
      this.visitNode("ctequery", ctequery, owner, scope, depth + 1);
      names.add(ctename);
    }
    return scope;
  }

  /** `key` is the node's type, or the name of the field that holds it. */
  visitNode(key: string, value: unknown, parent: SqlStatement | undefined, outerScope: Scope, depth: number): void {
    requireMaxDepth("parseSql", depth);
    for (const item of asList(value)) this.visitNode("", item, parent, outerScope, depth + 1);
    if (!isMap(value)) return;
    let owner = parent;
    // A subquery belongs to the statement that contains it.
    if (/^[A-Z]\w+Stmt$/.test(key) && !(key === "SelectStmt" && parent))
      owner = this.#addStatement(getVerb(key, value));
    if (key === "intoClause") owner = this.#addStatement("create");
    if (key === "MergeWhenClause" || key === "onConflictClause") {
      const verb = /_(INSERT|UPDATE|DELETE)$/.exec(String(value.commandType ?? value.action))?.[1]?.toLowerCase();
      if (verb) addTable(this.#addStatement(verb), [parent?.schemas[0], parent?.tables[0]]);
    }
    if (owner) this.#readNames(key, value, owner, outerScope);
    const { withClause, ...fields } = value;
    // The target is first in `tables`.
    if (fields.relation) this.visitNode("relation", fields.relation, owner, outerScope, depth + 1);
    const scope = isMap(withClause) ? this.#visitWithClause(withClause, owner, outerScope, depth) : outerScope;
    for (const [name, child] of Object.entries(fields))
      if (name !== "relation" && name !== "lockedRels") this.visitNode(name, child, owner, scope, depth + 1);
  }

  #readNames(key: string, node: SqlNode, owner: SqlStatement, scope: Scope): void {
    // The target of a write has the key `relation`, and is never a common table expression.
    if (typeof node.relname === "string" && !(key === "RangeVar" && !node.schemaname && scope.has(node.relname)))
      addTable(owner, [node.schemaname, node.relname]);
    if (key === "DropStmt" && /TABLE|VIEW/.test(String(node.removeType)))
      for (const object of asList(node.objects)) addTable(owner, readNameParts(asNode(asNode(object).List).items));
    const functionName = readNameParts(node.funcname).at(-1)?.toLowerCase();
    if (functionName === undefined) return;
    owner.functions.push(functionName);
    this.hasDynamicSql ||= DYNAMIC_FUNCTION.test(functionName);
  }
}

/** Every statement of `text`, including nested ones that change data. The grammar is PostgreSQL's. */
export function parseSql(text: string): SqlStatement[] {
  requireMaxLength("parseSql", text, MAX_TEXT_LENGTH);
  if (AMBIGUOUS_SYNTAX.test(text))
    throw new UnknownValueError(
      "the text given to parseSql has a comment or an escape that databases read differently",
    );
  // MySQL, SQLite and BigQuery quote identifiers with backticks.
  const tree = parsePostgres(text.replace(/`([\w .-]+)`/g, (_, name: string) => `"${name.replaceAll(".", '"."')}"`));
  if (!tree) throw new UnknownValueError("the text given to parseSql is not valid in PostgreSQL's grammar");
  const collector = new StatementCollector();
  collector.visitNode("stmts", tree.stmts, undefined, new Set(), 0);
  const statements = collector.statements.map(({ verb, tables, schemas, functions }) => ({
    verb,
    tables: [...new Set(tables)],
    schemas: [...new Set(schemas)],
    functions: [...new Set(functions)],
  }));
  if (!collector.hasDynamicSql) return statements;
  const dynamicStatement = { verb: "", tables: [], schemas: [], functions: [] };
  for (const field of Object.keys(dynamicStatement))
    defineUnknown(dynamicStatement, field, "a statement runs SQL that is not part of its syntax tree");
  return [...statements, dynamicStatement];
}
