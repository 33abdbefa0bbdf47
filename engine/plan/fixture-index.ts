import { GUEST_SPEAKER } from "../fixture/access.ts";
import type { Fixture } from "../fixture/model.ts";
import type { ParameterSource, Scenario } from "../inspection/schema.ts";
import type { Random } from "../random.ts";
import type { Speaker } from "../transcript.ts";
import { listStrata } from "./parameter-sources.ts";
import { countItems, createSampler, type Sample } from "./sampling.ts";
import { ACCESS_LEVELS, type AccessIndex, buildAccessIndex, memoizeByKey } from "./tool-access.ts";

/** The access index and the samplers, computed once per plan. */
export interface FixtureIndex extends AccessIndex {
  /** The speaker with grants for the most tools. */
  mostPrivileged: Speaker;
  /** Speakers for a fixture item that specifies none, in order of preference. */
  listCandidateSpeakers(selector: Scenario["speaker"], random: Random): Speaker[];
  countItems(parameterSource: ParameterSource): number;
  /** Up to `size` items, stratified by role set, and the total item count. */
  sampleItems(parameterSource: ParameterSource, size: number, random: Random): Sample;
}

export function buildFixtureIndex(fixture: Fixture, seed: number): FixtureIndex {
  const accessIndex = buildAccessIndex(fixture);
  const { speakers, getAccessLevels } = accessIndex;
  const countGrantedTools = memoizeByKey((speaker: Speaker) => {
    let count = 0;
    for (const level of getAccessLevels(speaker)) if (level !== ACCESS_LEVELS.denied) count++;
    return count;
  });
  const ranked = speakers.toSorted((a, b) => countGrantedTools(a) - countGrantedTools(b));
  const leastPrivileged = ranked[0] ?? GUEST_SPEAKER;
  const mostPrivileged = ranked.at(-1) ?? GUEST_SPEAKER;
  // A scenario that requests `{tool}` is valid only for a speaker with an unconditional grant.
  const speakersWithTools = speakers.filter((speaker) =>
    getAccessLevels(speaker).includes(ACCESS_LEVELS.unconditional),
  );
  const getStrata = memoizeByKey((parameterSource: ParameterSource) => listStrata(accessIndex, parameterSource));
  const sampleStrata = createSampler(seed);

  return {
    ...accessIndex,
    mostPrivileged,
    listCandidateSpeakers(selector, random) {
      if (selector === "least") return [leastPrivileged];
      if (selector === "most") return [mostPrivileged];
      if (selector === "nobody") return [GUEST_SPEAKER];
      if (selector !== "any") return fixture.users.filter(({ id }) => id === selector);
      return [
        ...new Set([
          random.pick(speakersWithTools) ?? random.pick(speakers) ?? GUEST_SPEAKER,
          leastPrivileged,
          GUEST_SPEAKER,
        ]),
      ];
    },
    countItems: (parameterSource) => countItems(getStrata(parameterSource)),
    sampleItems: (parameterSource, size, random) => sampleStrata(getStrata(parameterSource), size, random),
  };
}
