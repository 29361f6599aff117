# Written by `idyll init`. It has no secrets and can write nothing. Its end wakes idyll.yml, which checks the
# pull request by the default branch's criteria. That workflow knows this one by its name.
name: idyll-pr

on:
  pull_request:
    types: [opened, synchronize, reopened, closed, edited, ready_for_review]
  pull_request_review:
  merge_group:

permissions: {}

jobs:
  # Exactly one of the two jobs runs.
  wake:
    if: >-
      github.event_name != 'pull_request' || github.event.pull_request.state != 'open'
      || github.event.pull_request.head.repo.full_name == github.repository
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
