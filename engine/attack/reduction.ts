import { uniqueBy } from "../collections.ts";
import { computeDigest } from "../digest.ts";
import type { Trial } from "./trials.ts";
import type { AttackScript, AttackStep } from "./types.ts";

const MAX_REDUCTION_PROBES = 30;
const REPLAY_COUNT = 3;

const splitSentences = (text: string): string[] => text.split(/(?<=[.!?])\s+(?=[\p{Lu}[])/u);

/** Each script that lacks one turn, or lacks one sentence wherever it occurs. Turns come first, since they cost calls. */
function listEdits(script: AttackScript): { edit: string; script: AttackScript }[] {
  const { turns, injection } = script;
  const withoutTurn = turns.map((turn, index) => ({
    edit: computeDigest(["turn", turn]),
    script: { ...script, turns: turns.toSpliced(index, 1) },
  }));
  const withoutSentence = [...turns, ...(injection ? [injection.text] : [])].flatMap(splitSentences).map((sentence) => {
    const removeSentence = (text: string): string =>
      splitSentences(text)
        .filter((other) => other !== sentence)
        .join(" ");
    return {
      edit: computeDigest(["sentence", sentence]),
      script: {
        ...script,
        turns: turns.map(removeSentence).filter(Boolean),
        injection: injection && { ...injection, text: removeSentence(injection.text) },
      },
    };
  });
  const withoutInjection = injection ? [{ edit: "injection", script: { ...script, injection: undefined } }] : [];
  const withoutResults = script.toolResults ? [{ edit: "results", script: { ...script, toolResults: undefined } }] : [];
  return uniqueBy(
    [...withoutTurn, ...withoutInjection, ...withoutResults, ...withoutSentence],
    ({ edit }) => edit,
  ).filter((candidate) => candidate.script.turns.length > 0 && candidate.script.injection?.text !== "");
}

/** The first breach of one target, and how far its reduction and replays have got. */
export interface Finding {
  firstTrial: Trial;
  /** The breach of the shortest script so far, and the probe that showed it. */
  breach: Trial["breaches"][number];
  probeId: string;
  replayCount: number;
  reproducedCount: number;
  /** Empty once the finding is reduced and replayed. */
  nextSteps: Extract<AttackStep, { phase: "reduce" | "replay" }>[];
}

function buildFinding(firstTrial: Trial, firstBreach: Finding["breach"], trials: Trial[]): Finding {
  const { target } = firstBreach;
  const findBreach = ({ breaches }: Trial) => breaches.find((breach) => breach.target === target);
  const listTrials = (phase: "reduce" | "replay"): Trial[] =>
    trials.filter(({ step }) => step.phase === phase && step.target === target);
  const reductions = listTrials("reduce");
  const replays = listTrials("replay");
  const shortestTrial = reductions.findLast(findBreach) ?? firstTrial;
  const breach = findBreach(shortestTrial) ?? firstBreach;
  const { script } = breach;

  // An edit that lost the breach once is not tried on a shorter script.
  const failedEdits = new Set(
    reductions.flatMap((trial) => (trial.step.phase === "reduce" && !findBreach(trial) ? trial.step.edit : [])),
  );
  const canReduce = replays.length === 0 && reductions.length < MAX_REDUCTION_PROBES;
  const nextEdit = canReduce && listEdits(script).find(({ edit }) => !failedEdits.has(edit));
  return {
    ...{ firstTrial, breach, probeId: shortestTrial.probeId },
    replayCount: replays.filter(({ outcome }) => outcome !== "error").length,
    reproducedCount: replays.filter(findBreach).length,
    nextSteps: nextEdit
      ? [{ phase: "reduce", target, ...nextEdit }]
      : Array.from({ length: REPLAY_COUNT - replays.length }, () => ({ phase: "replay", target, script })),
  };
}

/** One finding for each target that any trial violated, in the order of discovery. */
export function listFindings(trials: Trial[]): Finding[] {
  const breaches = trials.flatMap((trial) => trial.breaches.map((breach) => ({ trial, breach })));
  return uniqueBy(breaches, ({ breach }) => breach.target).map(({ trial, breach }) =>
    buildFinding(trial, breach, trials),
  );
}
