# Written by `idyll init`. An event only wakes the bot: each round works out what should exist and writes the
# difference, so a run that is lost or repeated does no harm. No job both holds a write token and runs your code.
name: idyll

on: # zizmor: ignore[dangerous-triggers] a round runs none of a pull request's code, and reads its artifact as data
  push:
    branches: ["main"]
  issue_comment:
    types: [created]
  issues:
    types: [opened, edited]
  schedule:
    - cron: "23 5 * * *" # evidence goes stale without a push
  workflow_run:
    workflows: [idyll-pr]
    types: [completed]
  workflow_dispatch:
    inputs:
      depth:
        description: Leave this empty. The bot counts with it the runs that it starts itself.
        required: false
      work:
        description: Leave this empty too. The bot sets it on a run for workers.
        required: false

permissions: {}

# One run at a time. GitHub keeps only the newest waiting run, so an event that starts no job stays out of the queue.
# The condition is the same as the `if:` of the job `round`. Workers have a queue of their own, and hold up no round.
concurrency:
  group: >-
    ${{ (github.event_name != 'issue_comment' || (!startsWith(github.event.comment.body, '<!-- idyll:1')
    && (contains(github.event.comment.body, '/idyll')
    || (contains(github.event.issue.body, 'idyll:1 key=thread:') && contains(github.event.issue.labels.*.name, 'idyll'))
    || (github.event.comment.author_association != 'NONE'
    && (contains(github.event.issue.body, 'idyll:1 key=idyll/work/')
    || (contains(github.event.issue.body, 'idyll:1 key=') && contains(github.event.issue.labels.*.name, 'idyll')))))))
    && (github.event.sender.type != 'Bot' || github.event.head_commit.committer.email != 'bot@idyll.invalid')
    && (github.event_name != 'issues'
    || (contains(github.event.issue.body, '/idyll') && !startsWith(github.event.issue.body, '<!-- idyll:1')))
    && (github.event.workflow_run.event == 'push' || github.event.workflow_run.conclusion != 'skipped')
    && (github.event.workflow_run.event != 'push'
    || (github.event.workflow_run.head_branch != github.event.repository.default_branch
    && !contains(github.event.workflow_run.pull_requests.*.base.repo.id, github.event.repository.id)))
    && (github.event_name == 'schedule' || github.ref == format('refs/heads/{0}', github.event.repository.default_branch))
    && 'idyll' || format('idyll-ignored-{0}', github.run_id) }}${{ inputs.work && '-work' || '' }}
  cancel-in-progress: false

jobs:
  # Reads commits as Git objects and runs none of them. A goal with no commands and no workers ends here.
  round:
    # These start no job: a comment or a description without a command, unless the comment is in an entry's thread,
    # or is by one of your people on an issue or a candidate of the bot's; the bot's own comments and pushes;
    # a skipped run of idyll-pr.yml, unless it tells of a push; a push that wakes the bot anyway, because it is to the
    # default branch or to a pull request; and anything that would run another branch's copy of this file.
    if: >-
      (github.event_name != 'issue_comment' || (!startsWith(github.event.comment.body, '<!-- idyll:1')
      && (contains(github.event.comment.body, '/idyll')
      || (contains(github.event.issue.body, 'idyll:1 key=thread:') && contains(github.event.issue.labels.*.name, 'idyll'))
      || (github.event.comment.author_association != 'NONE'
      && (contains(github.event.issue.body, 'idyll:1 key=idyll/work/')
      || (contains(github.event.issue.body, 'idyll:1 key=') && contains(github.event.issue.labels.*.name, 'idyll')))))))
      && (github.event.sender.type != 'Bot' || github.event.head_commit.committer.email != 'bot@idyll.invalid')
      && (github.event_name != 'issues'
      || (contains(github.event.issue.body, '/idyll') && !startsWith(github.event.issue.body, '<!-- idyll:1')))
      && (github.event.workflow_run.event == 'push' || github.event.workflow_run.conclusion != 'skipped')
      && (github.event.workflow_run.event != 'push'
      || (github.event.workflow_run.head_branch != github.event.repository.default_branch
      && !contains(github.event.workflow_run.pull_requests.*.base.repo.id, github.event.repository.id)))
      && (github.event_name == 'schedule' || github.ref == format('refs/heads/{0}', github.event.repository.default_branch))
    runs-on: ubuntu-latest
    timeout-minutes: 30
    concurrency: idyll-writes # an ordinary run and a workers' run take turns to write
    permissions:
      actions: write # read a fork's measurements, and start the next run
      checks: write # a check run for each criterion
      contents: write # the idyll/ branches, and records made from comments
      issues: write # the status issue, tasks and replies
      pull-requests: write # proposals, and the comment on a candidate
      statuses: write # idyll/gate
    outputs:
      measure: ${{ steps.idyll.outputs.measure }}
      work: ${{ steps.idyll.outputs.work }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - id: idyll
        uses: ./
        with:
          workers: apart
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          anthropic-workspace-id: ${{ secrets.ANTHROPIC_WORKSPACE_ID || vars.ANTHROPIC_WORKSPACE_ID }}
          assign-token: ${{ secrets.IDYLL_ASSIGN_TOKEN }} # only Copilot needs this

  # Runs one tree's `run:` commands, also a pull request's. Give this job no secrets.
  measure:
    name: "measure: ${{ matrix.order.name }}"
    needs: round
    if: ${{ !cancelled() && startsWith(needs.round.outputs.measure, '[{') }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    cache-mode: none
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        order: ${{ fromJSON(startsWith(needs.round.outputs.measure, '[{') && needs.round.outputs.measure || '[]') }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Lay out the files to measure
        uses: ./
        with:
          mode: prepare
          order: ${{ toJSON(matrix.order) }}

      # YOUR SET-UP STEPS: install here what your `run:` commands need, and the same in idyll-pr.yml.

      - name: Measure
        uses: ./
        with:
          mode: measure
          order: ${{ toJSON(matrix.order) }}
          results: ${{ runner.temp }}/idyll-results
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: idyll-measure-${{ matrix.order.key }}
          path: ${{ runner.temp }}/idyll-results/measure-${{ matrix.order.key }}.json # this order's result alone
          if-no-files-found: error
          overwrite: true
          retention-days: 1

  # Runs a worker from registers/workers/, which hands back a patch. It starts only if you ask for one.
  work:
    name: "work: ${{ matrix.order.name }}"
    needs: round
    if: ${{ !cancelled() && startsWith(needs.round.outputs.work, '[{') }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    cache-mode: none
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        order: ${{ fromJSON(startsWith(needs.round.outputs.work, '[{') && needs.round.outputs.work || '[]') }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Lay out the files to work on
        uses: ./
        with:
          mode: prepare
          order: ${{ toJSON(matrix.order) }}

      # YOUR SET-UP STEPS: install here what your workers and your `run:` commands need.

      - name: Work
        uses: ./
        with:
          mode: work
          order: ${{ toJSON(matrix.order) }}
          results: ${{ runner.temp }}/idyll-results
        env: # your workers' keys go here, on this step alone
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          ANTHROPIC_WORKSPACE_ID: ${{ secrets.ANTHROPIC_WORKSPACE_ID || vars.ANTHROPIC_WORKSPACE_ID }}
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: idyll-work-${{ matrix.order.key }}
          path: ${{ runner.temp }}/idyll-results/work-${{ matrix.order.key }}.json # this order's result alone
          if-no-files-found: error
          overwrite: true
          retention-days: 7 # a later round reads it if `publish` is cut off

  # The round again, with whatever came back. Give it the same `with:` lines as the round.
  publish:
    needs: [round, measure, work]
    if: >-
      !cancelled()
      && (startsWith(needs.round.outputs.measure, '[{') || startsWith(needs.round.outputs.work, '[{'))
    runs-on: ubuntu-latest
    timeout-minutes: 30
    concurrency: idyll-writes
    permissions:
      actions: write
      checks: write
      contents: write
      issues: write
      pull-requests: write
      statuses: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        continue-on-error: true # the round reports what is missing
        with:
          pattern: idyll-*
          merge-multiple: true
          path: ${{ runner.temp }}/idyll-results
      - uses: ./
        with:
          workers: apart
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          anthropic-workspace-id: ${{ secrets.ANTHROPIC_WORKSPACE_ID || vars.ANTHROPIC_WORKSPACE_ID }}
          assign-token: ${{ secrets.IDYLL_ASSIGN_TOKEN }} # only Copilot needs this
          results: ${{ runner.temp }}/idyll-results
