export interface FleetTables {
  /** The agents that workers have published. `body` is an `AgentRegistration` as JSON. */
  agent_registrations: { name: string; pool: string; body: string };
  /** Workers that poll for tasks. `seen_at` is the last heartbeat, and `status` is JSON. */
  workers: { name: string; pool: string; version: string; catalog: string; status: string; seen_at: number };
}
