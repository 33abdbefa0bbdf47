#!/usr/bin/env bash
# The comment step of action.yml. It is apart from the audit so that no agent module sees the token, and it never fails.
set -uo pipefail

args=(comment "--key=$GITHUB_WORKFLOW/$GITHUB_JOB/$INPUT_WORKING_DIRECTORY/$INPUT_CONFIG/$INPUT_AGENT/$INPUT_COMMENT_KEY")
[[ $INPUT_REDACT != false ]] || args+=(--no-redact)
[[ -z $REPORT_DIRECTORY ]] || args+=("$REPORT_DIRECTORY")

if message=$(node "$GITHUB_ACTION_PATH/dist/remit.js" "${args[@]}" 2>&1); then
  echo "$message"
else
  echo "::warning::Remit did not comment on the pull request. ${message//[$'\r\n']/ }"
fi
