import type { EndpointMiddleware, EndpointRequest } from "../types.ts";

/** Returns the stored response, if any. On a miss, the usage middleware commits the new entry with the call's cost. */
export function createResponseCacheMiddleware<Api>(): EndpointMiddleware<EndpointRequest<Api>> {
  return (next) => async (request) => {
    if (!request.caching) return next(request);
    const { cache, key, isReusable } = request.caching;
    const cached = cache.get(key);
    if (cached) return { response: await cached };
    return next({ ...request, createCacheEntry: (response) => cache.createEntry(key, response, isReusable) });
  };
}
