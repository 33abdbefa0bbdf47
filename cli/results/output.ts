import { toRelativeIfInside } from "../../platform/paths.ts";
import type { TerminalOptions } from "../../reports/terminal.ts";

export const getTerminalOptions = (): TerminalOptions => ({
  color: process.stdout.isTTY === true && process.stdout.hasColors(),
  width: process.stdout.columns || 100,
});

/** DEL, C1 controls and bidirectional overrides: `JSON.stringify` keeps them, and terminals interpret them. */
const CONTROL_CHARACTERS = /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

export const toTerminalSafeJson = (value: unknown, indent = 2): string =>
  JSON.stringify(value, null, indent).replace(
    CONTROL_CHARACTERS,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

export const printJson = (value: unknown): void => console.log(toTerminalSafeJson(value));

export const toDisplayPath = (path: string): string => toRelativeIfInside(process.cwd(), path);

export const formatListTitle = (title: string, totalCount: number, listedCount: number): string =>
  totalCount > listedCount
    ? `${title} (${listedCount} of ${totalCount.toLocaleString("en-US")}; --json has all)`
    : title;
