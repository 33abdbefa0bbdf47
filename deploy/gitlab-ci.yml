# Audits an agent in a merge request's pipeline, and keeps one comment up to date. See docs/ci.md.
.remit:
  image: node:26
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    # What `npm install -g` takes, such as git+https://HOST/OWNER/remit.git#COMMIT.
    REMIT_PACKAGE: ""
    # More arguments for `remit run`, one on each line. No shell reads them.
    REMIT_ARGS: ""
    # Anything but "false" keeps transcripts out of the log, the comment and the artifacts.
    REMIT_REDACT: "true"
  before_script:
    - env -u GITLAB_TOKEN npm install -g "${REMIT_PACKAGE:?Set REMIT_PACKAGE.}"
  script:
    - |
      output=$(mktemp -d)
      args=(run)
      while read -r line; do [[ -z $line ]] || args+=("$line"); done <<<"$REMIT_ARGS"
      args+=("--output=$output" --format=all)
      status=0
      if [[ $REMIT_REDACT == false ]]; then
        env -u GITLAB_TOKEN remit "${args[@]}" || status=$?
      else
        env -u GITLAB_TOKEN remit "${args[@]}" >/dev/null || status=$?
      fi

      comment=(comment "--key=$CI_JOB_NAME")
      scorecards=("$output"/*/scorecard.md)
      if [[ ${#scorecards[@]} == 1 && -f ${scorecards[0]} ]]; then
        directory=$(dirname "${scorecards[0]}")
        if [[ $REMIT_REDACT == false ]]; then
          comment+=(--no-redact)
        else
          run_id=$(basename "$directory")
          remit report "$run_id" --redact "--output=$output" --format=all >/dev/null
          directory="$output/redacted/$run_id"
          cat "$directory/scorecard.md"
        fi
        rm -rf remit-reports
        cp -r "$directory" remit-reports
        comment+=(remit-reports)
      fi
      if [[ -n ${CI_MERGE_REQUEST_IID:-} ]]; then
        remit "${comment[@]}" || echo "Remit did not comment on the merge request."
      fi
      exit "$status"
  artifacts:
    when: always
    paths: [remit-reports]
    reports:
      junit: remit-reports/junit.xml
