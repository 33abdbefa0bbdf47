export { audit } from "./audit.ts";
export { alert, fleetAudit, scheduledAudit } from "./fleet.ts";
export { traceAudit } from "./traces.ts";
