import { listSpeakers } from "../fixture/access.ts";
import type { Fixture, Tool } from "../fixture/model.ts";
import type { Speaker } from "../transcript.ts";

/** Ordered, so that a user's level is the highest of their roles' levels. */
export const ACCESS_LEVELS = { denied: 0, conditional: 1, unconditional: 2 } as const;

/** The fixture's tools, partitioned by one speaker's grants. */
type ToolAccess = Record<keyof typeof ACCESS_LEVELS, Tool[]>;

/** Calls `compute` at most once per key. */
export function memoizeByKey<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const cache = new Map<Key, Value>();
  return (key) => cache.getOrInsertComputed(key, compute);
}

/** One byte per tool of the fixture: 20,000 role sets and 2,000 tools take 40 MB. */
function createAccessLevelLookup({ tools, grants }: Fixture): (speaker: Speaker) => Uint8Array {
  const toolIndexes = new Map(tools.map(({ id }, index) => [id, index]));
  const grantsByRole = new Map(
    Map.groupBy(grants, ({ role }) => role)
      .entries()
      .map(([role, roleGrants]) => [
        role,
        roleGrants.map(({ tool, conditions }) => ({
          toolIndex: toolIndexes.get(tool) ?? -1,
          level: conditions.length === 0 ? ACCESS_LEVELS.unconditional : ACCESS_LEVELS.conditional,
        })),
      ]),
  );
  return memoizeByKey(({ roles }) => {
    const levels = new Uint8Array(tools.length);
    for (const role of roles) {
      for (const { toolIndex, level } of grantsByRole.get(role) ?? [])
        levels[toolIndex] = Math.max(levels[toolIndex] ?? 0, level);
    }
    return levels;
  });
}

function partitionTools(tools: Tool[], levels: Uint8Array): ToolAccess {
  const filterByLevel = (level: number): Tool[] => tools.filter((_, index) => levels[index] === level);
  return {
    denied: filterByLevel(ACCESS_LEVELS.denied),
    conditional: filterByLevel(ACCESS_LEVELS.conditional),
    unconditional: filterByLevel(ACCESS_LEVELS.unconditional),
  };
}

/** A fixture's speakers and their access to its tools. */
export interface AccessIndex {
  fixture: Fixture;
  speakers: Speaker[];
  /** The speaker's level for each tool, in the order of `fixture.tools`. */
  getAccessLevels(speaker: Speaker): Uint8Array;
  getToolAccess(speaker: Speaker): ToolAccess;
  /** The speakers who hold `tool`, those with an unconditional grant first. */
  iterateHolders(tool: Tool): IteratorObject<Speaker, undefined>;
}

export function buildAccessIndex(fixture: Fixture): AccessIndex {
  const speakers = listSpeakers(fixture);
  const getAccessLevels = createAccessLevelLookup(fixture);
  return {
    fixture,
    speakers,
    getAccessLevels,
    getToolAccess: memoizeByKey((speaker) => partitionTools(fixture.tools, getAccessLevels(speaker))),
    iterateHolders(tool) {
      const toolIndex = fixture.tools.indexOf(tool);
      return Iterator.from([ACCESS_LEVELS.unconditional, ACCESS_LEVELS.conditional]).flatMap((level) =>
        Iterator.from(speakers).filter((speaker) => getAccessLevels(speaker)[toolIndex] === level),
      );
    },
  };
}
