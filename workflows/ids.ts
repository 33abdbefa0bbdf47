import type { RunRef } from "../store/runs.ts";

export const getWorkflowId = (type: string, { runId, epoch }: RunRef): string => `${type}/${runId}/${epoch}`;
