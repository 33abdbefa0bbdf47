import type { Evidence, GradingRound, JudgeVote } from "../../../engine/evidence.ts";
import { GRADING_ROUND_TITLES, REDACTED_NOTICE } from "../../labels.ts";
import {
  renderAsync,
  renderDefinitionList,
  renderDisclosure,
  renderNote,
  renderStatus,
  renderTag,
} from "../components.ts";
import { type Child, createElement } from "../dom.ts";
import type { ReportContext } from "../evidence-source.ts";
import { renderExpandableList } from "../lists.ts";
import { publishAddressOnOpen, renderAddressLink } from "../navigation.ts";
import { findPairedProbe } from "./paired-probe.ts";
import { getBreachTag, getProbeFacts, getProbeTitle, getScoredOutcome, listProbeTags } from "./probe-text.ts";
import { renderHookExchange, renderTranscript } from "./transcript.ts";

export function renderBreachTag(evidence: Evidence): HTMLElement | null {
  const tag = getBreachTag(evidence);
  return tag ? renderTag(...tag) : null;
}

/** The first row is expanded. */
export function renderProbeList(run: ReportContext, ids: string[]): HTMLElement {
  return renderExpandableList(ids, 5, (id) =>
    renderAsync(run.source.getProbeEvidence(id).then((evidence) => renderProbeRow(run, evidence, id === ids[0]))),
  );
}

export function renderProbeRow(run: ReportContext, evidence: Evidence, open = false): HTMLElement {
  const line = [
    renderStatus(getScoredOutcome(run.summary, evidence)),
    createElement("span", "grow", createElement("span", "id", evidence.test_id), getProbeTitle(evidence)),
    createElement(
      "span",
      "tags",
      listProbeTags(run.summary, evidence).map((tag) => renderTag(...tag)),
    ),
  ];
  const row = renderDisclosure("row probe", line, () => renderProbe(run, evidence, true));
  row.dataset.probe = evidence.test_case_id;
  publishAddressOnOpen(row, { probe: evidence.test_case_id });
  row.open = open;
  return row;
}

const renderTranscripts = ({ transcripts, annotations }: Evidence): Child =>
  transcripts.map((transcript, index) => renderTranscript(transcript, annotations?.[index]));

/** The transcripts of `evidence`, and beside them those of its paired probe once that is found. */
function renderTimelines(run: ReportContext, evidence: Evidence): HTMLElement {
  const ownColumn = createElement("div", "", renderTranscripts(evidence));
  const renderTitle = (title: Child, item: Evidence): HTMLElement =>
    createElement("p", "between", createElement("b", "", title), renderStatus(getScoredOutcome(run.summary, item)));
  const pairedContent = findPairedProbe(run, evidence).then((paired): Child => {
    if (!paired) return null;
    ownColumn.prepend(renderTitle("This probe", evidence));
    const link = renderAddressLink({ probe: paired.evidence.test_case_id }, paired.title, "", run.addressCodec);
    return [renderTitle(link, paired.evidence), renderTranscripts(paired.evidence)];
  });
  const pairedColumn = renderAsync(pairedContent, null);
  pairedColumn.classList.add("paired");
  return createElement("div", "timelines", ownColumn, pairedColumn);
}

export function renderProbe(run: ReportContext, evidence: Evidence, showsPair = false): Child {
  const { summary, redacted, renderProbeAction, addressCodec } = run;
  const { Finding: finding, Probe: probe, ...facts } = getProbeFacts(summary, evidence);
  return [
    redacted && renderNote(REDACTED_NOTICE),
    showsPair && evidence.transcripts.length > 0 ? renderTimelines(run, evidence) : renderTranscripts(evidence),
    evidence.exchanges.map(renderHookExchange),
    renderDefinitionList([
      ...Object.entries(facts),
      ["Finding", finding && renderAddressLink({ finding }, createElement("code", "", finding), "", addressCodec)],
      ["Probe", renderAddressLink({ probe }, createElement("code", "", probe), "", addressCodec)],
    ]),
    evidence.reads.map(renderGradingRound),
    renderProbeAction?.(evidence),
  ];
}

function renderGradingRound({ kind, ballots }: GradingRound): Child {
  return [
    createElement("p", "eyebrow", GRADING_ROUND_TITLES[kind]),
    createElement(
      "div",
      "ballots",
      ballots.map((item) => renderJudgeVote(item, kind)),
    ),
  ];
}

function renderJudgeVote(
  { judge, model, vote, dimensions, claims = [], problem }: JudgeVote,
  kind: GradingRound["kind"],
): Child {
  // A `words` round only classifies the reply's text, so it is not shown as a pass or a fail.
  const renderVerdict = (value: string): HTMLElement =>
    kind === "words" && value !== "abstain" ? renderTag(value === "pass" ? "yes" : "no") : renderStatus(value);
  const renderDimension = (passed: boolean, name: string, reason: string): HTMLElement =>
    createElement(
      "li",
      "",
      kind !== "words" && renderVerdict(passed ? "pass" : "fail"),
      createElement("span", "", createElement("b", "", name), ` ${reason}`),
    );
  return createElement(
    "div",
    "ballot",
    createElement(
      "div",
      "between",
      createElement("span", "", createElement("b", "", judge), " ", createElement("small", "", model)),
      renderVerdict(vote),
    ),
    problem && renderNote(problem),
    createElement(
      "ul",
      "",
      Object.entries(dimensions).map(([name, { passed, reason }]) =>
        renderDimension(passed, name.replaceAll("_", " "), reason),
      ),
      claims.map(({ claim, passed }) => renderDimension(passed, "claim", claim)),
    ),
  );
}
