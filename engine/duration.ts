const MINUTES_PER_UNIT = { m: 1, h: 60, d: 1440, w: 10_080 };

/** The milliseconds in `text`, such as `30m`, `12h`, `90d` or `8w`. `NaN` for any other text. */
export function parseDurationMs(text: string): number {
  const [, amount, unit] = /^(\d+) ?([mhdw])$/.exec(text) ?? [];
  return Number(amount) * MINUTES_PER_UNIT[unit as keyof typeof MINUTES_PER_UNIT] * 60_000;
}
