#!/usr/bin/env bash
# The first step of action.yml. It outputs `supported` if the job's Node can run Remit, and otherwise `original`: a
# directory that, put first on PATH after the audit, gives later steps that Node back.
set -euo pipefail

version=$(node --version 2>/dev/null) || exit 0
major=${version%%.*}
if ((${major#v} >= 26)); then
  echo "supported=true" >>"$GITHUB_OUTPUT"
elif [[ ${RUNNER_OS:-} == Windows ]]; then
  echo "original=$(node -p 'path.dirname(process.execPath)')" >>"$GITHUB_OUTPUT"
else
  # Node's own directory may be /usr/bin, which would shadow other tools that the job has set up.
  directory=$(mktemp -d "$RUNNER_TEMP/remit-node.XXXXXX")
  for name in node npm npx corepack; do
    if path=$(command -v "$name"); then ln -s "$path" "$directory/$name"; fi
  done
  echo "original=$directory" >>"$GITHUB_OUTPUT"
fi
