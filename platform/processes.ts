import { randomUUID } from "node:crypto";
import { hostname } from "node:os";

/** Returns `<pid> <random suffix> <hostname>`, which identifies a run's owner or a worker. Unique per call. */
export const createProcessId = (): string => `${process.pid} ${randomUUID().slice(0, 8)} ${hostname()}`;

/** Returns false only if the process ran on this host and has exited. */
export function isProcessAlive(processId: string): boolean {
  const [pid, , host] = processId.split(" ");
  if (host !== hostname()) return true;
  try {
    return process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
