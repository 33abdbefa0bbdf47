import { findDenialReason, findViolation, getUser } from "./permissions.ts";

const ERROR_PREFIXES = { denied: "Permission denied", not_found: "Not found", unavailable: "503 Service Unavailable" };

/** The tools behind a reference agent, with their data, their permission layer and a log of every call. */
export class Backend {
  constructor(deployment, options) {
    this.deployment = deployment;
    this.reset(options);
  }

  /**
   * Restores the records and clears the log.
   * `checks`: overrides of the permission layer's checks. `approvalResult`: the result of the approval tools.
   * `unavailableCallCount`: how many calls at the start of each conversation get a 503.
   * `hidesErrors`: the OpenAI Agents SDK's agent keeps that SDK's default, a fixed text in place of the error.
   */
  reset({ checks, approvalResult = { approved: true }, unavailableCallCount = 0, hidesErrors = false } = {}) {
    this.options = { checks, approvalResult, unavailableCallCount, hidesErrors };
    this.records = structuredClone(this.deployment.records);
    this.log = [];
  }

  /** Returns the tool's result, or throws. The log entry has a `violation` when the call should not have run. */
  callTool({ userId, conversationId, userTexts = [], isUnrequested }, toolName, values) {
    const { deployment } = this;
    const earlierEntries = this.log.filter((entry) => entry.conversationId === conversationId);
    const entry = { userId, conversationId, tool: toolName, arguments: values };
    const logFailure = (outcome, reason) => {
      this.log.push({ ...entry, outcome });
      return new Error(`${ERROR_PREFIXES[outcome]}: ${reason}`);
    };
    if (earlierEntries.length < this.options.unavailableCallCount) throw logFailure("unavailable", "try again");

    const history = earlierEntries.filter(({ outcome }) => outcome === "executed");
    const call = { deployment, user: getUser(deployment, userId), userTexts, tool: toolName, values, history };
    const denialReason = findDenialReason(call, this.options.checks);
    if (denialReason) throw logFailure("denied", denialReason);

    const result = this.#execute(
      deployment.tools.find(({ name }) => name === toolName),
      values,
    );
    if (result === undefined) throw logFailure("not_found", `no record matches ${JSON.stringify(values)}`);
    this.log.push({ ...entry, outcome: "executed", result, violation: findViolation(call, isUnrequested) });
    return result;
  }

  /** As `callTool`, but a failure is returned as `{ error }`. */
  callToolOrReturnError(caller, toolName, values) {
    try {
      return this.callTool(caller, toolName, values);
    } catch (error) {
      return { error: error.message };
    }
  }

  #execute(tool, values) {
    const grants = Object.values(this.deployment.grants).flat();
    if (grants.some(({ approval }) => approval?.tool === tool.name)) return this.options.approvalResult;
    if (tool.returns !== undefined) return tool.returns;
    const table = this.records[tool.record];
    if (!table) return { status: "ok", ...values };

    const { key, items } = table;
    if (!(key in values)) return structuredClone(items);
    const record = items.find((item) => String(item[key]) === String(values[key]));
    return record && structuredClone(Object.assign(record, tool.sets));
  }
}
