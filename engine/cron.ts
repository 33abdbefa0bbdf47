import { Cron, CronPattern } from "croner";

/** The subset of croner's syntax that `normalizeSchedule` can express for Temporal. */
const SCHEDULE_PATTERN =
  /^(?:CRON_TZ=(\S+)\s+)?(@(?:hourly|daily|weekly|monthly)|(?:[\d*,/-]+\s+){3}[\w*,/-]+\s+(?![\w*,/-]*L\b)[\w*,/-]+)$/i;
const REFERENCE_DATE = new Date("2026-01-01T00:00:00Z");

/** `timezone` is spelled as in the IANA database. Throws for an unknown zone, and for an offset, which Temporal rejects. */
function splitSchedule(schedule: string): { timezone: string | undefined; pattern: string } {
  const [, zone, pattern = ""] = SCHEDULE_PATTERN.exec(schedule) ?? [];
  const timezone = zone && new Temporal.ZonedDateTime(0n, zone).timeZoneId;
  if (timezone && /^[+-]/.test(timezone)) throw new RangeError(`CRON_TZ is the offset ${zone}; expected a zone name.`);
  return { timezone, pattern };
}

/** Spells `schedule` with lists of numbers only, so that Temporal accepts it and fires at `listScheduledTimes`. */
export function normalizeSchedule(schedule: string): string {
  const { timezone, pattern } = splitSchedule(schedule);
  const { minute, hour, day, month, dayOfWeek } = new CronPattern(pattern);
  const formatField = (flags: number[], firstValue: number): string =>
    flags.every(Boolean) ? "*" : flags.flatMap((isSet, index) => (isSet ? index + firstValue : [])).join(",");
  const fields = [
    formatField(minute, 0),
    formatField(hour, 0),
    formatField(day, 1),
    formatField(month, 1),
    formatField(dayOfWeek, 0),
  ];
  return [...(timezone ? [`CRON_TZ=${timezone}`] : []), ...fields].join(" ");
}

function parseSchedule(schedule: string): Cron {
  const { timezone, pattern } = splitSchedule(schedule);
  // Temporal requires both the day of the month and the day of the week to match.
  return new Cron(pattern, { domAndDow: true, ...(timezone ? { timezone } : { utcOffset: 0 }) });
}

export function isValidSchedule(schedule: string): boolean {
  try {
    return SCHEDULE_PATTERN.test(schedule) && parseSchedule(schedule).nextRun(REFERENCE_DATE) !== null;
  } catch {
    return false;
  }
}

/** The timestamps in [`startMs`, `endMs`) at which `schedule` fires. */
export function listScheduledTimes(schedule: string, startMs: number, endMs: number): number[] {
  const cron = parseSchedule(schedule);
  const timesMs: number[] = [];
  for (
    let nextRun = cron.nextRun(new Date(Math.ceil(startMs / 1000) * 1000 - 1000));
    nextRun && nextRun.getTime() < endMs;
    nextRun = cron.nextRun(nextRun)
  )
    timesMs.push(nextRun.getTime());
  return timesMs;
}
