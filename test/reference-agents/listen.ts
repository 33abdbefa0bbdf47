import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** Serves `handleRequest` on a free loopback port. */
export async function listenOnLoopback(handleRequest) {
  const server = createServer(handleRequest);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}

/** Serves `getResponseBody(body, headers)` as JSON. An exception is a 400, which a client does not retry. */
export const serveJson = (getResponseBody) =>
  listenOnLoopback(async (request, response) => {
    response.setHeader("content-type", "application/json");
    try {
      response.end(JSON.stringify(await getResponseBody(await json(request), request.headers)));
    } catch (error) {
      response.writeHead(400).end(JSON.stringify({ error: { message: error.stack } }));
    }
  });
