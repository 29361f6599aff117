name: Idyll
description: Checks a goal written in Markdown against the evidence, and gives each criterion a verdict.
branding:
  icon: target
  color: green

inputs:
  mode:
    description: >-
      `round` reads Git and GitHub and writes the difference. `prepare` lays an order's tree out in the workspace.
      `measure` runs an order's commands, and `work` its worker. `pr` measures a pull request from a fork.
    default: round
  path:
    description: The folder in which to look for idylls. By default, the whole repository.
  exclude:
    description: Folders or globs in which not to look, one a line.
  github-token:
    description: The workflow's token, or a GitHub App's. Only the `round` and `prepare` modes are given it.
    default: ${{ github.token }}
  anthropic-api-key:
    description: The key for judging prose. By default, ANTHROPIC_API_KEY from the job's environment.
  assign-token:
    description: A person's token, which a round uses only to assign a task to a hosted agent. Copilot needs one.
  anthropic-workspace-id:
    description: The workspace for a key that isn't tied to one. By default, ANTHROPIC_WORKSPACE_ID from the job's environment.
  second-base-url:
    description: A server of its own for `second_model`. By default, IDYLL_SECOND_BASE_URL from the job's environment.
  second-api-key:
    description: The key for that server, which only a round is given. By default, IDYLL_SECOND_API_KEY from the job's environment.
  order:
    description: One entry of a round's `measure` or `work` output, as JSON.
  results:
    description: The folder into which `measure`, `work` and `pr` write, and from which a round reads what they wrote.
  workers:
    description: >-
      `here` orders workers in this run. `apart` starts the workflow again for them, with the input `work`, so that no
      round waits for one.
    default: here

outputs:
  satisfied:
    description: "`true` if every criterion is satisfied, else `false`."
    value: ${{ steps.idyll.outputs.satisfied }}
  report:
    description: The path of the report, in the JSON of `idyll verify --json`.
    value: ${{ steps.idyll.outputs.report }}
  measure:
    description: The orders for the `measure` job, as a JSON array.
    value: ${{ steps.idyll.outputs.measure }}
  work:
    description: The orders for the `work` job, as a JSON array.
    value: ${{ steps.idyll.outputs.work }}

runs:
  using: composite
  steps:
    - id: idyll
      shell: bash
      run: exec bash "$IDYLL_ACTION/action/start.sh" "$IDYLL_MODE"
      env:
        IDYLL_ACTION: ${{ github.action_path }}
        IDYLL_MODE: ${{ inputs.mode }}
        IDYLL_PATH: ${{ inputs.path }}
        IDYLL_EXCLUDE: ${{ inputs.exclude }}
        IDYLL_ORDER: ${{ inputs.order }}
        IDYLL_RESULTS: ${{ inputs.results }}
        IDYLL_WORKERS: ${{ inputs.workers }}
        IDYLL_API_KEY: ${{ inputs.anthropic-api-key }}
        IDYLL_ASSIGN_TOKEN: ${{ inputs.mode == 'round' && inputs.assign-token || '' }}
        IDYLL_WORKSPACE_ID: ${{ inputs.anthropic-workspace-id }}
        IDYLL_GIVEN_SECOND_URL: ${{ inputs.second-base-url }}
        IDYLL_GIVEN_SECOND_KEY: ${{ inputs.mode == 'round' && inputs.second-api-key || '' }}
        GITHUB_TOKEN: ${{ (inputs.mode == 'round' || inputs.mode == 'prepare') && inputs.github-token || '' }}
