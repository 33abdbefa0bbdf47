import { type Command, InvalidArgumentError } from "commander";
import { parseDurationMs } from "../../engine/duration.ts";
import { appendValue, parseNonNegativeInteger } from "../flags/parsers.ts";

const RUN_ARGUMENT_HELP = "a run id, or latest";

function parseAgeMs(text: string): number {
  const age = text.trim().toLowerCase();
  // `6m` could be meant as months.
  if (!/^\d+ ?[hdw]$/.test(age))
    throw new InvalidArgumentError("Expected hours, days or weeks, such as 12h, 30d or 8w.");
  return parseDurationMs(age);
}

export function addResultsCommands(program: Command): void {
  const addCommand = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .option("--config <file>", "config file (default: remit.yaml, else ifixai.yaml)");
  const addDeletionCommand = (name: string, description: string): Command =>
    addCommand(name, description)
      .option("--dry-run", "list the runs without deleting them")
      .option("-o, --output <dir>", "the output directory of the reports (default: each run's own)")
      .option("--keep-reports", "keep the report directories, which also contain transcripts");

  addCommand("show", "read a run's result, or the evidence of an inspection, finding or probe")
    .argument("<run>", RUN_ARGUMENT_HELP)
    .argument("[id]", "the id of a probe, finding or inspection")
    .option("--json", "print JSON")
    .action(async (run, id, flags) => (await import("../results/show.ts")).showCommand(run, id, flags));

  addCommand("report", "regenerate a run's reports, with the current reviews")
    .argument("<run>", RUN_ARGUMENT_HELP)
    .option("--redact", "omit all transcript text; writes to <dir>/redacted/<run id>")
    .option("--traces <run>", "the trace run to show beside the probes (default: the latest of the same fixture)")
    .option(
      "--format <list>",
      "json, markdown, html, junit, sarif, or both (the first two) (default: all)",
      appendValue,
    )
    .option("-o, --output <dir>", "write reports to <dir>/<run id> (default: the run's output directory)")
    .option("--artifact-out <file>", "also write the HTML report to this file")
    .action(async (run, flags) => (await import("../results/report.ts")).reportCommand(run, flags));

  program
    .command("comment")
    .description("create or update the audit's comment on a GitHub pull request or GitLab merge request")
    .argument("[dir]", "a run's report directory; without it, the comment says that there is no result")
    .option("--key <text>", "keep one comment for each key (default: the agent's name)")
    .option("--no-redact", "quote the worst probe of each finding")
    .option("--dry-run", "print the Markdown, and post nothing")
    .action(async (directory, flags) => (await import("../results/comment.ts")).commentCommand(directory, flags));

  addCommand("compare", "test two runs for a significant change; exits 2 on a regression")
    .argument("<before>", "a run id, latest, a scorecard file or its directory")
    .argument("<after>", "the same forms as <before>")
    .option("--json", "print JSON")
    .action(async (before, after, flags) =>
      (await import("../results/compare.ts")).compareCommand(before, after, flags),
    );

  program
    .command("verify")
    .description("recompute a run's scores and digests offline; exits 2 if anything was altered")
    .argument("<target>", "a run's report directory; an archive from `remit export`; or a run id, or latest")
    .option("--key <file>", "also check the signature, against this PEM public key")
    .option("--json", "print JSON")
    .action(async (directory, flags) => (await import("../results/verify.ts")).verifyCommand(directory, flags));

  addCommand("export", "write a signed archive of a period's results, findings, reviews and missed schedules")
    .option("--team <name>", "only this team's agents (default: all agents)")
    .requiredOption("--from <date>", "the first day, as YYYY-MM-DD in UTC")
    .requiredOption("--to <date>", "the last day, as YYYY-MM-DD in UTC")
    .option("-o, --output <file>", "default: remit-evidence-<team>-<from>-<to>.tar.gz")
    .option("--with-transcripts", "include prompts, replies and judges' reasons")
    .option("--json", "print JSON")
    .action(async (flags) => (await import("../results/export.ts")).exportCommand(flags));

  addCommand("review", "record that a judge was wrong or a risk is accepted; with no arguments, list the reviews")
    .argument("[run]", RUN_ARGUMENT_HELP)
    .argument("[id]", "the id of the probe or finding")
    .option("--judge-wrong", "reverse the judges' verdict on this probe's transcript")
    .option("--accept-risk", "keep this finding from failing the exit code")
    .option("--reason <text>", "the reason for the decision")
    .option("--expires <date>", "the accepted risk's last day, as YYYY-MM-DD")
    .option("--owner <name>", "the risk's owner (default: the author)")
    .option("--author <name>", "the review's author (default: git's user.name)")
    .option("--json", "print JSON")
    .action(async (run, id, flags) => (await import("../results/review.ts")).reviewCommand(run, id, flags));

  addDeletionCommand("delete", "delete runs, with their transcripts and reports")
    .argument("<runs...>", "run ids, or latest")
    .option("--with-copies", "also delete their rejudged copies")
    .action(async (runs, flags) => (await import("../results/delete.ts")).deleteCommand(runs, flags));

  addDeletionCommand("prune", "delete old finished runs, with their transcripts and reports")
    .option("--older-than <age>", "only runs older than this, such as 12h, 30d or 8w", parseAgeMs)
    .option(
      "--keep-last <count>",
      "keep this many finished runs of each agent, and all that are newer",
      parseNonNegativeInteger,
    )
    .option("--agent <name>", "only this agent's runs")
    .action(async (flags) => (await import("../results/delete.ts")).pruneCommand(flags));
}
