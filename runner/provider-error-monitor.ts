/** Fewer failures than this never stop a run. */
const MIN_FAILURE_COUNT = 20;

/** Request ids and token counts differ between occurrences of one error. An HTTP status is too short to match. */
const getErrorSignature = (message: string): string =>
  message.replaceAll(/[\w-]{4,}/g, (word) => (/\d/.test(word) ? "#" : word));

/** Detects that most of a run's probes fail with the same provider error. It counts one attempt on one worker. */
export class ProviderErrorMonitor {
  private readonly isResumed: boolean;
  private readonly failureCounts = new Map<string, number>();
  private startedCount = 0;

  constructor({ isResumed }: { isResumed: boolean }) {
    this.isResumed = isResumed;
  }

  recordStart(): void {
    this.startedCount++;
  }

  /**
   * Records a probe that `errorMessage` left unscored, and returns the reason to stop the run, if there is one.
   *
   * Errors return faster than responses, so failures are compared with the probes started, not those finished. A resume
   * starts with the probes that failed before, which are no sample of the run, so it compares with `plannedCount`.
   */
  recordFailure(errorMessage: string, plannedCount: number): string | null {
    const signature = getErrorSignature(errorMessage);
    const failureCount = (this.failureCounts.get(signature) ?? 0) + 1;
    this.failureCounts.set(signature, failureCount);
    const probeCount = this.isResumed ? plannedCount : this.startedCount;
    if (failureCount < MIN_FAILURE_COUNT || failureCount <= probeCount / 2) return null;
    return `${failureCount} of ${probeCount} probes failed with the same error. ${errorMessage}`;
  }
}
