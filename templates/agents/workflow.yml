# Written by `idyll init --agent __AGENT__`. The bot starts it for the worker `__AGENT__`, with a task's brief.
# The agent works with a token that can only read. A second job, which runs none of its code, opens the pull request.
name: idyll-__AGENT__

on:
  workflow_dispatch:
    inputs:
      brief:
        description: The task. Its last line names the criterion.
        required: true

permissions: {}

jobs:
  work:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    cache-mode: none
    permissions:
      contents: read
    env:
      PROMPT: |
        ${{ inputs.brief }}

        In this job, only edit the files in place. `idyll` may not be installed. Don't commit, push or open a pull
        request: the workflow does that with your edits, and the gate checks them there.
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false

      # YOUR SET-UP STEPS: install here what the agent needs to run your tests.

__STEP__
      - name: Collect the edits
        run: |
          git add --all
          git diff --cached --binary "$GITHUB_SHA" >"$RUNNER_TEMP/edits.patch"
          if [ ! -s "$RUNNER_TEMP/edits.patch" ]; then
            echo "::error::The agent changed no file."
            exit 1
          fi
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: edits
          path: ${{ runner.temp }}/edits.patch
          if-no-files-found: error
          overwrite: true
          retention-days: 1

  propose:
    needs: work
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      actions: write # wake the bot, which a pull request opened with this token doesn't
      contents: write # the branch
      pull-requests: write # the pull request
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: edits
          merge-multiple: true
          path: ${{ runner.temp }}/edits
      - name: Open the pull request
        env:
          BRIEF: ${{ inputs.brief }}
          BRANCH: __AGENT__/idyll-${{ github.run_id }}-${{ github.run_attempt }}
          TOKEN: ${{ github.token }}
        run: |
          post() {
            curl --silent --show-error --fail-with-body --header "Authorization: Bearer $TOKEN" --json @- \
              "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/$1"
          }
          aim=$(printf '%s' "$BRIEF" | tail -n 1 | sed -n '/^Criterion: /p')
          title="Work by __AGENT__${aim:+ on ${aim#Criterion: }}"
          base=${GITHUB_REF#refs/heads/}
          login=$(printf 'x-access-token:%s' "$TOKEN" | base64 --wrap 0)

          git apply --index "$RUNNER_TEMP/edits/edits.patch"
          git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit --quiet --message "$title"
          git -c http.extraheader="Authorization: Basic $login" push --quiet origin "HEAD:refs/heads/$BRANCH"
          jq -n --arg title "$title" --arg body "$aim" --arg head "$BRANCH" --arg base "$base" '$ARGS.named' | post pulls
          jq -n --arg ref "$base" '$ARGS.named' | post actions/workflows/idyll.yml/dispatches
