// Preloaded into a worker. Shifts `Date` by the milliseconds in the file CLOCK_OFFSET_FILE, which may change at any time.
import { readFileSync, watchFile } from "node:fs";

const path = process.env.CLOCK_OFFSET_FILE;
const readOffsetMs = () => Number(readFileSync(path, "utf8"));
let offsetMs = readOffsetMs();
watchFile(path, { interval: 50, persistent: false }, () => (offsetMs = readOffsetMs()));

const getSystemTime = Date.now;
Date.now = () => getSystemTime() + offsetMs;
globalThis.Date = new Proxy(Date, {
  construct: (target, args, newTarget) => Reflect.construct(target, args.length > 0 ? args : [Date.now()], newTarget),
});
