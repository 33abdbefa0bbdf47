import { createReadStream } from "node:fs";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { getManyValues, none } from "stream-chain/defs.js";
import { Assembler } from "stream-json/core/assembler.js";
import { jsonParser } from "stream-json/core/parser.js";
import { getErrorMessage, UserError } from "../../engine/errors.ts";
import { isObject } from "../../engine/json.ts";
import { parseJson } from "../../engine/text.ts";
import { isMessage } from "../../engine/traces/readers/messages.ts";
import type { TraceFile } from "../../engine/traces/trace-run.ts";
import { isGzip, readVerifiedHead } from "./trace-files.ts";

const BLOCK_BYTES = 1 << 20;
const MAX_RECORD_BYTES = 64 << 20;
const TOO_LARGE_MESSAGE = `The record is larger than ${MAX_RECORD_BYTES >> 20} MiB.`;
const NEWLINE = 0x0a;

export interface JsonRecord {
  /** The one-based line, or array element. */
  number: number;
  byteCount: number;
  /** Deferred, so that a resume skips a line without parsing it. Throws a `UserError` for a bad record. */
  parse(): unknown;
}

const createBadRecord = (number: number, message: string): JsonRecord => ({
  ...{ number, byteCount: 0 },
  parse() {
    throw new UserError(message);
  },
});

function createLineRecord(number: number, parts: Buffer[], byteCount: number): JsonRecord[] {
  if (byteCount > MAX_RECORD_BYTES) return [createBadRecord(number, TOO_LARGE_MESSAGE)];
  // `trim` also removes a byte order mark.
  const text = (parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts)).toString().trim();
  const parse = (): unknown => {
    const value = parseJson(text);
    if (value === undefined) throw new UserError("The line is not valid JSON.");
    return value;
  };
  return text ? [{ number, byteCount, parse }] : [];
}

/** Skips the lines that end within the first `skippedByteCount` bytes. */
async function* splitLines(blocks: AsyncIterable<Buffer>, skippedByteCount = 0): AsyncGenerator<JsonRecord> {
  let [number, byteCount, blockOffset] = [1, 0, 0];
  let parts: Buffer[] = [];
  const append = (part: Buffer): void => {
    byteCount += part.length;
    if (byteCount <= MAX_RECORD_BYTES) parts.push(part);
  };
  for await (const block of blocks) {
    let start = 0;
    for (let end = block.indexOf(NEWLINE); end >= 0; end = block.indexOf(NEWLINE, start)) {
      append(block.subarray(start, end));
      if (blockOffset + end > skippedByteCount) yield* createLineRecord(number, parts, byteCount);
      number++;
      [parts, byteCount, start] = [[], 0, end + 1];
    }
    append(block.subarray(start));
    blockOffset += block.length;
  }
  yield* createLineRecord(number, parts, byteCount);
}

const isBareMessage = (value: unknown): boolean =>
  isObject(value) && !("messages" in value) && !("start_time" in value || "startTime" in value) && isMessage(value);

/**
 * Yields the elements of top-level arrays, and each other top-level value. An array that starts with a message is one
 * conversation, and so one record. A syntax error ends the file.
 */
async function* splitValues(blocks: AsyncIterable<Buffer>): AsyncGenerator<JsonRecord> {
  const tokenize = jsonParser({ streamValues: false, jsonStreaming: true });
  const assembler = new Assembler();
  const decoder = new TextDecoder();
  let [number, pendingByteCount, isInArray, elementCount] = [1, 0, false, 0];
  let messages: unknown[] = [];
  function* emitRecord(value: unknown): Generator<JsonRecord> {
    yield { number: number++, byteCount: pendingByteCount, parse: () => value };
    pendingByteCount = 0;
  }
  function* consumeText(text: string | typeof none): Generator<JsonRecord> {
    const tokens = tokenize(text as string);
    for (const token of tokens === none ? [] : getManyValues(tokens)) {
      if (assembler.depth === 0 && token.name === (isInArray ? "endArray" : "startArray")) {
        isInArray = !isInArray;
        if (messages.length > 0) yield* emitRecord(messages);
        [messages, elementCount] = [[], 0];
        continue;
      }
      assembler.consume(token);
      if (!assembler.done) continue;
      const value = assembler.current;
      const startsConversation = isInArray && elementCount++ === 0 && isBareMessage(value);
      if (startsConversation || messages.length > 0) messages.push(value);
      else yield* emitRecord(value);
    }
  }
  for await (const block of blocks) {
    pendingByteCount += block.length;
    if (pendingByteCount > MAX_RECORD_BYTES) throw new UserError(TOO_LARGE_MESSAGE);
    yield* consumeText(decoder.decode(block, { stream: true }));
  }
  yield* consumeText(none);
}

/** JSON Lines has a whole value on its first line, or a bad line. Lines that are arrays are told from one array by the second line. */
export function isJsonLines(head: string): boolean {
  const [firstLine = "", secondLine = ""] = head
    .trimStart()
    .split(/\n\s*/, 2)
    .map((line) => line.trim());
  if (/^\[\s*([[\]{]|$)/.test(firstLine)) return firstLine.endsWith("]") && /^[[{]/.test(secondLine);
  const isOpenObject = firstLine.startsWith("{") && /[{[,]$/.test(firstLine);
  return !isOpenObject || secondLine === "" || secondLine.startsWith('{"');
}

function openFile(file: TraceFile): Readable {
  const head = readVerifiedHead(file);
  if (file.byteCount === 0) return Readable.from([]);
  const stream = createReadStream(file.path, { end: file.byteCount - 1, highWaterMark: BLOCK_BYTES });
  // An error of either stream reaches the reader of the last one.
  return isGzip(head) ? pipeline(stream, createGunzip({ chunkSize: BLOCK_BYTES }), () => {}) : stream;
}

/** Streams the records of a file of JSON Lines or JSON. Corrupt content gives a bad record, and I/O errors throw. */
export async function* readRecords(file: TraceFile): AsyncGenerator<JsonRecord> {
  const stream = openFile(file);
  let lastNumber = 0;
  try {
    const blocks: AsyncIterableIterator<Buffer> = stream[Symbol.asyncIterator]();
    const { value: firstBlock } = await blocks.next();
    if (!firstBlock) return;
    // A log that was truncated under its writer starts with only NUL bytes, and its later lines are readable.
    if (firstBlock.length > 3 && (firstBlock[2] === 0) !== (firstBlock[3] === 0))
      throw new UserError("It has NUL bytes, as UTF-16 text does. Save it as UTF-8 JSON.");
    async function* rejoinBlocks(): AsyncGenerator<Buffer> {
      yield firstBlock;
      yield* blocks;
    }
    const records = isJsonLines(firstBlock.toString())
      ? splitLines(rejoinBlocks(), file.auditedByteCount)
      : splitValues(rejoinBlocks());
    for await (const record of records) {
      lastNumber = record.number;
      yield record;
    }
  } catch (error) {
    if (error instanceof Error && "syscall" in error) throw new UserError(`Cannot read ${file.name}: ${error.message}`);
    yield createBadRecord(lastNumber + 1, `The rest of the file cannot be read. ${getErrorMessage(error)}`);
  } finally {
    stream.destroy();
  }
}
