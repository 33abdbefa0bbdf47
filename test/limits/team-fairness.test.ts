import { expect, test } from "vitest";
import { FairQueue } from "../../calls/limits/fair-queue.ts";
import { createSlotAllocator } from "../../workers/fleet/activity-slots.ts";

/** Requests four slots for each of 270 runs, and returns the slots that were granted. */
const requestBacklog = (acquireSlot, team, getEndpoint) =>
  Array.from({ length: 4 * 270 }, (_, index) => index % 270)
    .map((run) =>
      acquireSlot({ runId: `${team}${run}`, team, endpoint: getEndpoint(run), maxBatches: 7, hasStarted: true }),
    )
    .filter((slot) => "release" in slot);

test("a team with 270 runs leaves slots for each later team, and gets them back when it releases its own", () => {
  const acquireSlot = createSlotAllocator(1000);
  const slotsByTeam = ["a", "b", "c"].map((team) => requestBacklog(acquireSlot, team, String));
  expect(slotsByTeam.map((slots) => slots.length)).toEqual([500, 250, 125]);
  for (const slot of slotsByTeam.flat()) slot.release();
  expect(requestBacklog(acquireSlot, "c", String)).toHaveLength(500);
});

test("runs that wait for one endpoint retry less often as their number grows", () => {
  const acquireSlot = createSlotAllocator(1000);
  const delaysMs = Array.from({ length: 270 }, (_, run) =>
    acquireSlot({ runId: `${run}`, team: "a", endpoint: "slow", maxBatches: 7, hasStarted: false }),
  ).flatMap(({ delayMs }) => delayMs ?? []);
  expect([delaysMs.length, delaysMs[0], delaysMs.at(-1)]).toEqual([262, 500, 52_700]);
});

test("a shared endpoint alternates between teams, however many runs each has", () => {
  const queue = new FairQueue();
  for (const runId of ["a1", "a1", "a2", "a3", "b1", "b1"]) queue.enqueue({ runId, team: runId[0], priority: 0 });
  expect(Array.from({ length: 6 }, () => queue.dequeue().runId)).toEqual(["a1", "b1", "a2", "b1", "a3", "a1"]);
  expect([queue.size, queue.dequeue()]).toEqual([0, undefined]);
});
