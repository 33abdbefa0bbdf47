import { randomUUID } from "node:crypto";
import * as z from "zod";
import type { AgentSummary } from "../engine/submission.ts";
import type { AuditControl } from "./audit-control.ts";
import type { ServiceClient } from "./backend/service-http.ts";

const MAX_AGENTS_PER_PAGE = 1000;
const runReferenceSchema = z.object({ id: z.string() });
const agentPageSchema = z.object({
  items: z.array(z.looseObject({ name: z.string(), configured: z.boolean() })),
  next_cursor: z.string().nullable(),
});

/** Calls `onStart` with the id of each run that it submits or resumes. */
export function createServiceControl({ request }: ServiceClient, onStart: (runId: string) => void): AuditControl {
  return {
    async listAgents() {
      const agents: AgentSummary[] = [];
      let cursor: string | null = null;
      do {
        const query: Record<string, string | number | null> = { limit: MAX_AGENTS_PER_PAGE, trend: 1, cursor };
        const page = await request(["agents"], agentPageSchema, { query });
        agents.push(...(page.items.filter(({ configured }) => configured) as unknown as AgentSummary[]));
        cursor = page.next_cursor;
      } while (cursor);
      return agents;
    },
    async submit(submission) {
      // The key makes a retry after a lost response return the same run. A `run_id` does so itself.
      const headers = submission.run_id === undefined ? { "idempotency-key": randomUUID() } : undefined;
      const { id } = await request(["runs"], runReferenceSchema, { body: submission, headers });
      onStart(id);
      return id;
    },
    async resume(runId, budgets) {
      await request(["runs", runId, "resume"], runReferenceSchema, { body: { budgets } });
      onStart(runId);
    },
    async cancel(runId) {
      await request(["runs", runId, "cancel"], runReferenceSchema, { body: {} });
    },
    close: async () => {},
  };
}
