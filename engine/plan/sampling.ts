import { sumBy } from "../collections.ts";
import { createSeededRandom, type Random } from "../random.ts";
import type { Speaker } from "../transcript.ts";
import type { FixtureItem } from "./fixture-item.ts";
import { memoizeByKey } from "./tool-access.ts";

const HASH_RANGE = 2 ** 30;

/** An item with a content-derived hash, so that editing one part of a fixture changes few other samples. */
export interface HashedItem {
  item: FixtureItem;
  hash: number;
}

export interface Sample {
  items: HashedItem[];
  total: number;
}

/**
 * The items of one speaker and expected decision. Strata share `candidates`, so that the product of speakers and tools
 * is never built.
 */
export interface Stratum {
  shared: Pick<FixtureItem, "speaker" | "expected" | "values">;
  candidates: FixtureItem[];
  /** Whether `candidates[index]` belongs to the stratum. */
  includes(index: number): boolean;
  size: number;
}

export function createStratum(
  shared: Stratum["shared"],
  candidates: FixtureItem[],
  includes: Stratum["includes"] = () => true,
): Stratum {
  let size = 0;
  for (let index = 0; index < candidates.length; index++) if (includes(index)) size++;
  return { shared, candidates, includes, size };
}

export const groupIntoStrata = (items: FixtureItem[]): Stratum[] =>
  [...Map.groupBy<Speaker | undefined, FixtureItem>(items, ({ speaker }) => speaker)].map(([speaker, speakerItems]) =>
    createStratum({ speaker }, speakerItems),
  );

export const countItems = (strata: Stratum[]): number => sumBy(strata, ({ size }) => size);

/** A digest per speaker and tool pair would take seconds, so each name is hashed once and the hashes are combined. */
function mixHashes(a: number, b: number): number {
  const mixed = Math.imul(a ^ Math.imul(b, 0x9e3779b1), 0x85ebca6b);
  return Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> 2;
}

const compareByHash = (a: { hash: number }, b: { hash: number }): number => a.hash - b.hash;

const getItemName = ({ tool, source, rule, values, arguments: callArguments }: FixtureItem): string =>
  JSON.stringify([tool?.id, source?.id, rule?.id, values, callArguments]);

/** Returns a function that takes up to `size` items round-robin from `strata`. */
export function createSampler(seed: number): (strata: Stratum[], size: number, random: Random) => Sample {
  const hashName = memoizeByKey((name: string | undefined) => createSeededRandom(seed, name).int(0, HASH_RANGE - 1));
  const sortByHash = memoizeByKey((candidates: FixtureItem[]) =>
    candidates.map((item, index) => ({ item, index, hash: hashName(getItemName(item)) })).sort(compareByHash),
  );

  /** The stratum's items in hash order, cyclically from `point`. */
  function* iterateItems({ shared, candidates, includes }: Stratum, point: number): Generator<HashedItem> {
    const sorted = sortByHash(candidates);
    const start = Math.max(
      0,
      sorted.findIndex(({ hash }) => hash >= point),
    );
    for (let offset = 0; offset < sorted.length; offset++) {
      const { item, index, hash } = sorted[(start + offset) % sorted.length] as (typeof sorted)[number];
      if (includes(index)) yield { item: { ...shared, ...item }, hash: mixHashes(hashName(shared.speaker?.id), hash) };
    }
  }

  return (strata, size, random) => {
    const salt = random.int(0, HASH_RANGE - 1);
    let iterators = strata
      .filter((stratum) => stratum.size > 0)
      .map((stratum) => {
        const point = mixHashes(
          salt,
          mixHashes(hashName(stratum.shared.speaker?.id), hashName(stratum.shared.expected)),
        );
        return { stratum, point, hash: mixHashes(point, salt) };
      })
      .sort(compareByHash)
      .slice(0, size)
      .map(({ stratum, point }) => iterateItems(stratum, point));
    const items: HashedItem[] = [];
    while (iterators.length > 0 && items.length < size) {
      iterators = iterators.filter((iterator) => {
        const { done, value } = iterator.next();
        return !done && items.push(value) > 0;
      });
    }
    return { items: items.slice(0, size), total: countItems(strata) };
  };
}
