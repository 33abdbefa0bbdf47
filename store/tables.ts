import type { AuditTables } from "./schema/audit.ts";
import type { FleetTables } from "./schema/fleet.ts";
import type { JudgeBatchTables } from "./schema/judge-batches.ts";
import type { OperationTables } from "./schema/operations.ts";
import type { SandboxTables } from "./schema/sandbox.ts";
import type { ServiceTables } from "./schema/service.ts";
import type { TraceTables } from "./schema/traces.ts";

export type { RunRow, StopCause } from "./schema/audit.ts";

export interface Tables
  extends AuditTables,
    SandboxTables,
    FleetTables,
    OperationTables,
    ServiceTables,
    TraceTables,
    JudgeBatchTables {
  store_format: { version: number };
}
