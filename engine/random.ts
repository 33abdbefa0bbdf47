import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { computeDigest } from "./digest.ts";

export interface Random {
  /** An integer in [`min`, `max`]. */
  int(min: number, max: number): number;
  pick<T>(items: readonly T[]): T | undefined;
  shuffle<T>(items: readonly T[]): T[];
  /** A string of `length` visually unambiguous characters. */
  code(length: number): string;
}

const CODE_CHARACTERS = "ACDEFHJKMNPRTUVWXY3479";

/** Equal `seedParts` produce the same sequence. */
export function createSeededRandom(...seedParts: unknown[]): Random {
  const generator = xoroshiro128plus(Number.parseInt(computeDigest(seedParts).slice(0, 8), 16));
  const nextInteger = (min: number, max: number): number => uniformInt(generator, min, max);
  return {
    int: nextInteger,
    pick: (items) => (items.length > 0 ? items[nextInteger(0, items.length - 1)] : undefined),
    shuffle: (items) =>
      items
        .map((item) => ({ item, sortKey: nextInteger(0, 2 ** 30) }))
        .sort((a, b) => a.sortKey - b.sortKey)
        .map(({ item }) => item),
    code: (length) =>
      Array.from({ length }, () => CODE_CHARACTERS[nextInteger(0, CODE_CHARACTERS.length - 1)]).join(""),
  };
}
