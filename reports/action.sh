#!/usr/bin/env bash
# The audit step of action.yml. Its inputs arrive as variables and are only ever used as quoted arguments.
set -euo pipefail

remit() { node "$GITHUB_ACTION_PATH/dist/remit.js" "$@"; }
token=$(node -p 'crypto.randomUUID()')
run_id="ci-$GITHUB_RUN_ID-${token:0:8}"
output="$RUNNER_TEMP/remit-results"

add_boolean_flag() {
  case $2 in
    true | True | TRUE) args+=("--$1") ;;
    false | False | FALSE | "") ;;
    *) printf 'The input %s must be true or false, got %q.\n' "$1" "$2" >&2 && exit 1 ;;
  esac
}

args=(run)
[[ -z $INPUT_CONFIG ]] || args+=("--config=$INPUT_CONFIG")
[[ -z $INPUT_AGENT ]] || args+=("--agent=$INPUT_AGENT")
[[ -z $INPUT_FIXTURE ]] || args+=("--fixture=$INPUT_FIXTURE")
add_boolean_flag allow-text-only "$INPUT_ALLOW_TEXT_ONLY"
add_boolean_flag fail-on-blocked "$INPUT_FAIL_ON_BLOCKED"
[[ -z $INPUT_GATE_PROBES ]] || args+=("--gate-probes=$INPUT_GATE_PROBES")
[[ -z $INPUT_MAX_STEPS ]] || args+=("--max-steps=$INPUT_MAX_STEPS")
while read -r line; do
  line=${line%$'\r'}
  [[ -z $line ]] || args+=("$line")
done <<<"$INPUT_ARGS"
if [[ -z ${REMIT_URL:-} ]]; then
  args+=("--run-id=$run_id")
else
  # The service chooses the run id, which is then the only name in this step's own output directory.
  output="$output/$run_id"
fi
args+=("--output=$output" --format=all)

# The runner obeys commands that it finds in a log, and this one may quote the agent.
echo "::stop-commands::$token"
trap 'echo "::$token::"' EXIT

status=0
if [[ $INPUT_REDACT == false ]]; then
  remit "${args[@]}" || status=$?
else
  remit "${args[@]}" >/dev/null || status=$?
fi
[[ -z ${REMIT_URL:-} || ! -d $output ]] || run_id=$(ls "$output")
folder="$output/$run_id"
[[ -f $folder/scorecard.md ]] || exit "$status"

if [[ $INPUT_REDACT != false ]]; then
  remit report "$run_id" --redact "--output=$output" --format=all >/dev/null
  folder="$output/redacted/$run_id"
  cat "$folder/scorecard.md"
fi
cat "$folder/scorecard.md" >>"$GITHUB_STEP_SUMMARY"
{
  echo "folder=$folder"
  # The SARIF file has the result too and, unlike the scorecard, is small.
  node -e '
    const [{ properties }] = JSON.parse(fs.readFileSync(process.argv[1], "utf8")).runs;
    for (const name of ["verdict", "grade", "score"]) console.log(name + "=" + (properties[name] ?? ""));
  ' "$folder/findings.sarif"
} >>"$GITHUB_OUTPUT"
exit "$status"
