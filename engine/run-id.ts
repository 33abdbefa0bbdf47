/** Returns an id such as `20270105-174102-9f3c1a`, which sorts chronologically. */
export function createRunId(timestampMs: number, randomHex: string): string {
  const timestamp = new Date(timestampMs).toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
  return `${timestamp}-${randomHex.slice(0, 6)}`;
}
