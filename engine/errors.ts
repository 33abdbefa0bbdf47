/** Invalid user input. The message is printed without a stack trace. */
export class UserError extends Error {
  override name = "UserError";
}

/** A required service is temporarily unavailable, so the request can be retried. */
export class UnavailableError extends UserError {}

export const getErrorMessage = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const isDiskFull = (error: unknown): boolean =>
  /^(ENOSPC|EDQUOT|EFBIG)$/.test(String((error as { code?: unknown } | null)?.code));
