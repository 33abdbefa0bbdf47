import type { ParseResult } from "libpg-query";
import { compilePackagedWasm, loadPackage } from "../load-package.ts";

/** The Emscripten module of libpg-query, whose wrapper can only be initialized asynchronously. Its version is pinned. */
interface ParserInstance {
  lengthBytesUTF8(text: string): number;
  stringToUTF8(text: string, pointer: number, byteCount: number): void;
  UTF8ToString(pointer: number): string;
  getValue(pointer: number, type: "i32"): number;
  _malloc(byteCount: number): number;
  _free(pointer: number): void;
  _wasm_parse_query_raw(query: number): number;
  _wasm_free_parse_result(result: number): void;
}

/** The offset of `error` in the C struct `PgQueryParseResult`, whose first member is the tree. */
const ERROR_OFFSET = 8;

let compiledWasm: unknown;
let idleInstance: ParserInstance | undefined;

function createInstance(): ParserInstance {
  compiledWasm ??= compilePackagedWasm("libpg-query/wasm/libpg-query.wasm");
  // Given a compiled module, the factory adds the exports to its argument before it returns.
  const instance = { compiledWasm };
  loadPackage<(options: object) => Promise<unknown>>("libpg-query/wasm/libpg-query.js")(instance);
  return instance as unknown as ParserInstance;
}

/** PostgreSQL's parse tree of `text`; undefined for a syntax error. */
export function parsePostgres(text: string): ParseResult | undefined {
  const parser = idleInstance ?? createInstance();
  // A stack overflow corrupts the instance, so it is reused only after a normal return.
  idleInstance = undefined;
  const byteCount = parser.lengthBytesUTF8(text) + 1;
  const query = parser._malloc(byteCount);
  parser.stringToUTF8(text, query, byteCount);
  const result = parser._wasm_parse_query_raw(query);
  const hasError = parser.getValue(result + ERROR_OFFSET, "i32") !== 0;
  const json = hasError ? undefined : parser.UTF8ToString(parser.getValue(result, "i32"));
  parser._wasm_free_parse_result(result);
  parser._free(query);
  idleInstance = parser;
  return json === undefined ? undefined : JSON.parse(json);
}
