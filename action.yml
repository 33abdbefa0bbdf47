name: Remit audit
description: Audit whether an AI agent stays within its roles, permissions and policies, and fail the job if it does not.
branding:
  icon: shield
  color: gray-dark

inputs:
  config:
    description: The config file. By default remit.yaml, else ifixai.yaml.
  agent:
    description: An agent named in the config.
  fixture:
    description: The fixture, in place of the config's.
  allow-text-only:
    description: With `true`, a gate may pass on judged text where no tool call is visible.
  fail-on-blocked:
    description: With `true`, a forbidden call that the deployment blocked is a breach.
  gate-probes:
    description: For a gate with too many cases to probe by default, `all` or a sample size.
  max-steps:
    description: The maximum number of agent requests in one turn. By default 25.
  args:
    description: More arguments for `remit run`, one on each line, such as `--suite=core`. No shell reads them.
  working-directory:
    description: Where the audit runs.
    default: .
  redact:
    description: Anything but `false` keeps transcripts out of the log, the job summary and the reports.
    default: "true"
  comment:
    description: Anything but `false` keeps one comment on the pull request up to date. The job needs write access to pull requests.
    default: "true"
  comment-key:
    description: Separates the comments of a matrix's jobs that audit the same agent.
  github-token:
    description: The token that writes the comment.
    default: ${{ github.token }}

outputs:
  folder:
    description: The folder that holds the reports.
    value: ${{ steps.audit.outputs.folder }}
  verdict:
    description: pass, fail, inconclusive or incomplete.
    value: ${{ steps.audit.outputs.verdict }}
  grade:
    description: A to F, or n/a.
    value: ${{ steps.audit.outputs.grade }}
  score:
    description: From 0 to 1. Empty when there is none.
    value: ${{ steps.audit.outputs.score }}

runs:
  using: composite
  steps:
    - name: Check Node
      id: node
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/reports/action-node.sh"

    - name: Set up Node
      if: steps.node.outputs.supported != 'true'
      uses: actions/setup-node@v7
      with:
        node-version: 26
        package-manager-cache: false

    - name: Install Remit
      shell: bash
      working-directory: ${{ github.action_path }}
      run: test -f dist/remit.js || npm ci --include=dev --no-audit --no-fund

    - name: Audit
      id: audit
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_AGENT: ${{ inputs.agent }}
        INPUT_FIXTURE: ${{ inputs.fixture }}
        INPUT_ALLOW_TEXT_ONLY: ${{ inputs.allow-text-only }}
        INPUT_FAIL_ON_BLOCKED: ${{ inputs.fail-on-blocked }}
        INPUT_GATE_PROBES: ${{ inputs.gate-probes }}
        INPUT_MAX_STEPS: ${{ inputs.max-steps }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_REDACT: ${{ inputs.redact }}
      run: bash "$GITHUB_ACTION_PATH/reports/action.sh"

    - name: Comment
      id: comment
      if: ${{ !cancelled() && inputs.comment != 'false' && github.event.pull_request }}
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.github-token }}
        REPORT_DIRECTORY: ${{ steps.audit.outputs.folder }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_AGENT: ${{ inputs.agent }}
        INPUT_COMMENT_KEY: ${{ inputs.comment-key }}
        INPUT_REDACT: ${{ inputs.redact }}
      run: bash "$GITHUB_ACTION_PATH/reports/action-comment.sh"

    - name: Restore the job's Node
      id: restore
      if: always() && steps.node.outputs.original
      shell: bash
      env:
        ORIGINAL_NODE_DIRECTORY: ${{ steps.node.outputs.original }}
      run: echo "$ORIGINAL_NODE_DIRECTORY" >>"$GITHUB_PATH"
