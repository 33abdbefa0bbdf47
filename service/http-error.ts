import { HTTPException } from "hono/http-exception";

/** The `error.code` and description of each error status. */
export const HTTP_ERRORS = {
  400: ["invalid", "The request does not fit its schema."],
  401: ["unauthorized", "The token or session is missing, unknown, expired or revoked."],
  403: ["forbidden", "The caller's role does not allow it."],
  404: ["not_found", "It does not exist, or it belongs to another team."],
  409: ["conflict", "The run's state does not allow it."],
  413: ["too_large", "The body is over the limit."],
  422: ["refused", "The request is well formed, but the audit cannot go ahead as asked."],
  429: ["rate_limited", "A limit is reached. Retry-After gives the seconds to wait."],
  500: ["internal", "A fault in Remit. The service's log has the details."],
  503: ["unavailable", "The store or Temporal does not answer, or the service is stopping."],
} as const;

export type HttpErrorStatus = keyof typeof HTTP_ERRORS;

export function createHttpError(
  status: HttpErrorStatus,
  message: string = HTTP_ERRORS[status][1],
  headers: Record<string, string> = {},
): HTTPException {
  const res = Response.json({ error: { code: HTTP_ERRORS[status][0], message } }, { status, headers });
  return new HTTPException(status, { res, message });
}
