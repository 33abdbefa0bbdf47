import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import pLimit from "p-limit";
import { countMatching, splitIntoChunks, sumBy } from "../engine/collections.ts";
import { computeDigest } from "../engine/digest.ts";
import { type Evidence, isScored } from "../engine/evidence.ts";
import { splitEvidence } from "../engine/evidence-builder.ts";
import type { Usage } from "../engine/scorecard.ts";
import type { Budget } from "../engine/spec.ts";
import { insertLiveFindings } from "./live-findings.ts";
import type { BatchLease } from "./probes.ts";
import { buildResponseKey, insertResponses, type StoredResponse } from "./responses.ts";
import { getRunLockName, listUsage, type RunRef, selectUsage } from "./runs.ts";
import type { Db, Store } from "./store.ts";
import { type Charge, checkBudgets, lockMonthlyCosts, NO_TEAM, type Payer, saveCharges } from "./usage.ts";

type ReservationError = { kind: "lease" | "stopped" } | { kind: "budget"; reason: string };

/** Group commit of one process's writes for a run: concurrent writes share a transaction and resolve after its commit. */
export interface RunWriter {
  /** Counts a call before it is sent. Returns an error if the lease is lost, the run has stopped or a budget is exhausted. */
  reserve(lease: BatchLease | null, charge: Charge): Promise<ReservationError | null>;
  /** Stores a response and corrects the reserved usage. Returns the first response stored for that probe and step. */
  settle(charge: Charge | null, storedResponse: StoredResponse | null): Promise<unknown>;
  /** Stores a probe's result, unless the lease is lost. `work` is added to the run's `work_done`. */
  saveResult(lease: BatchLease, evidence: Evidence, workUnits: number): Promise<void>;
  usage(): Promise<Usage[]>;
}

/** The subset of the run writer that endpoint calls use. */
export type UsageTracker = Omit<RunWriter, "saveResult">;

interface WriteBatch {
  reservations: { lease: BatchLease | null; charge: Charge }[];
  settlements: { charge: Charge | null; entry: StoredResponse | null }[];
  records: { lease: BatchLease; evidence: Evidence; work: number }[];
}

interface CommitResult {
  reservationErrors: (ReservationError | null)[];
  existingResponses: Map<string, StoredResponse>;
}

async function insertResults(db: Db, runId: string, records: WriteBatch["records"]): Promise<void> {
  for (const batch of splitIntoChunks(records, 500)) {
    const rows = batch.map(({ evidence }) => {
      const { probeResult, detail } = splitEvidence(evidence);
      const jsonColumns = { probe_result: JSON.stringify(probeResult), detail: JSON.stringify(detail) };
      return {
        run_id: runId,
        probe_id: probeResult.test_case_id,
        outcome: probeResult.outcome,
        digest: computeDigest(evidence),
        ...jsonColumns,
      };
    });
    const insert = db
      .insertInto("results")
      .values(rows)
      .onConflict((conflict) => conflict.doNothing());
    const insertedIds = new Set((await insert.returning("probe_id").execute()).map((row) => row.probe_id));
    const insertedRecords = batch.filter(({ evidence }) => insertedIds.has(evidence.test_case_id));
    await insertLiveFindings(
      db,
      runId,
      insertedRecords.map(({ evidence }) => evidence),
    );
    await db
      .updateTable("runs")
      .set((run) => ({
        passed: run(
          "passed",
          "+",
          countMatching(insertedRecords, ({ evidence }) => evidence.outcome === "pass"),
        ),
        failed: run(
          "failed",
          "+",
          countMatching(insertedRecords, ({ evidence }) => evidence.outcome === "fail"),
        ),
        unscored: run(
          "unscored",
          "+",
          countMatching(insertedRecords, ({ evidence }) => !isScored(evidence)),
        ),
        work_done: run(
          "work_done",
          "+",
          sumBy(insertedRecords, ({ work: workUnits }) => workUnits),
        ),
      }))
      .where("id", "=", runId)
      .execute();
  }
}

/** Reads whether the run accepts calls and which of `leases` are still held. */
async function getLeaseStatus(db: Db, { runId, epoch }: RunRef, leases: (BatchLease | null)[]) {
  const batchIndexes = [...new Set(leases.map((lease) => lease?.batchIndex ?? -1))];
  const rows =
    batchIndexes.length === 0
      ? []
      : await db
          .selectFrom("runs")
          .leftJoin("batches", (join) => join.on("run_id", "=", runId).on("batch_index", "in", batchIndexes))
          .select(["state", "batch_index", "lease"])
          .where("id", "=", runId)
          .where("epoch", "=", epoch)
          .execute();
  const currentLeases = new Map(rows.map(({ batch_index, lease }) => [batch_index, lease]));
  return {
    running: rows[0]?.state === "running",
    holds: (lease: BatchLease | null): boolean =>
      lease ? currentLeases.get(lease.batchIndex) === lease.lease : rows.length > 0,
  };
}

async function writeBatch(
  db: Db,
  ref: RunRef,
  budget: Budget,
  payer: Payer,
  { reservations, settlements, records }: WriteBatch,
): Promise<CommitResult> {
  const { runId } = ref;
  const { running: isRunning, holds: isLeaseHeld } = await getLeaseStatus(
    db,
    ref,
    [...reservations, ...records].map(({ lease }) => lease),
  );
  const eligibleReservations = reservations.filter(({ lease }) => isRunning && isLeaseHeld(lease));
  const hasBudget = eligibleReservations.length > 0 && Object.keys(budget).length > 0;
  await lockMonthlyCosts(
    db,
    [...settlements, ...eligibleReservations].flatMap((item) => item.charge ?? []),
    payer,
  );
  const budgetErrors = await checkBudgets(
    db,
    hasBudget ? await selectUsage(db, runId) : [],
    budget,
    eligibleReservations.map((item) => item.charge),
    payer,
  );
  const errorByReservation = new Map(
    eligibleReservations.map((reservation, index) => [reservation, budgetErrors[index]]),
  );
  const grantedReservations = eligibleReservations.filter((reservation) => !errorByReservation.get(reservation));
  await saveCharges(
    db,
    runId,
    [...settlements, ...grantedReservations].flatMap((item) => item.charge ?? []),
    payer,
  );
  await insertResults(
    db,
    runId,
    records.filter(({ lease }) => isLeaseHeld(lease)),
  );
  return {
    existingResponses: await insertResponses(
      db,
      runId,
      settlements.flatMap(({ entry: storedResponse }) => storedResponse ?? []),
    ),
    reservationErrors: reservations.map((reservation): ReservationError | null => {
      if (!errorByReservation.has(reservation)) return { kind: isLeaseHeld(reservation.lease) ? "stopped" : "lease" };
      const reason = errorByReservation.get(reservation);
      return reason ? { kind: "budget", reason } : null;
    }),
  };
}

export function createRunWriter(store: Store, ref: RunRef, budget: Budget, payer: Payer = NO_TEAM): RunWriter {
  let pendingBatch: { batch: WriteBatch; commit: Promise<CommitResult> } | null = null;
  const commitLock = pLimit(1);

  function getPendingBatch(): NonNullable<typeof pendingBatch> {
    if (pendingBatch) return pendingBatch;
    const batch: WriteBatch = { reservations: [], settlements: [], records: [] };
    const commit = commitLock(async () => {
      await yieldToEventLoop();
      pendingBatch = null;
      return store.transact(getRunLockName(ref.runId), (db) => writeBatch(db, ref, budget, payer, batch));
    });
    pendingBatch = { batch, commit };
    return pendingBatch;
  }

  return {
    async reserve(lease, charge) {
      const { batch, commit } = getPendingBatch();
      const index = batch.reservations.push({ lease, charge }) - 1;
      return (await commit).reservationErrors[index] ?? null;
    },
    async settle(charge, storedResponse) {
      const { batch, commit } = getPendingBatch();
      batch.settlements.push({ charge, entry: storedResponse });
      const { existingResponses } = await commit;
      return (
        storedResponse &&
        (existingResponses.get(buildResponseKey(storedResponse.probeId, storedResponse.step)) ?? storedResponse).reply
      );
    },
    async saveResult(lease, evidence, workUnits) {
      const { batch, commit } = getPendingBatch();
      batch.records.push({ lease, evidence, work: workUnits });
      await commit;
    },
    usage: () => listUsage(store, ref.runId),
  };
}
