# Written by `idyll init`. It has no secrets and can write nothing. Its end wakes idyll.yml, which runs from the
# default branch and checks the push or the pull request. That workflow knows this one by its name.
name: idyll-pr

on:
  push:
    branches-ignore: ["idyll/**", "gh-readonly-queue/**"]
  pull_request:
    types: [opened, synchronize, reopened, closed, edited, ready_for_review]
  pull_request_review:
  pull_request_review_comment:
    types: [created]
  merge_group:

permissions: {}

jobs:
  # At most one of the two jobs runs. A push needs neither, because the end of a skipped run wakes idyll.yml too.
  # Nor do the bot's own updates of its standing pull requests, which its round has gated already.
  wake:
    if: >-
      github.event_name != 'push'
      && (github.event_name != 'pull_request_review_comment' || contains(github.event.comment.body, '/idyll'))
      && (github.event_name != 'pull_request' || github.event.pull_request.state != 'open'
      || github.event.pull_request.head.repo.full_name == github.repository)
      && (github.event_name != 'pull_request' || github.event.pull_request.state != 'open' || github.event.sender.type != 'Bot'
      || (github.event.pull_request.head.ref != 'idyll/state' && github.event.pull_request.head.ref != 'idyll/inbox'))
    runs-on: ubuntu-slim
    timeout-minutes: 5
    steps:
      - run: echo "The idyll workflow takes it from here."

  # A fork's code runs only here. The fork can change this job, so what it finds is shown as self-reported.
  measure:
    if: >-
      github.event_name == 'pull_request' && github.event.pull_request.state == 'open'
      && github.event.pull_request.head.repo.full_name != github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false

      # YOUR SET-UP STEPS: install here what your `run:` commands need, as in idyll.yml.

      - name: Measure
        uses: __ACTION__
        with:
          mode: pr
          results: ${{ runner.temp }}/idyll-results
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: idyll-pr-${{ github.event.pull_request.head.sha }}
          path: ${{ runner.temp }}/idyll-results
          if-no-files-found: ignore
          overwrite: true
          retention-days: 30
