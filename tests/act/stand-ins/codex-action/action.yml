name: Stand-in for openai/codex-action
description: Refuses a bot's run as the real one does, and otherwise adds words to text.list and keeps its prompt.
inputs:
  openai-api-key:
    description: Must be given.
  allow-bots:
    description: Must be true.
  prompt:
    description: The task.
runs:
  using: composite
  steps:
    - shell: bash
      env:
        KEY: ${{ inputs.openai-api-key }}
        BOTS: ${{ inputs.allow-bots }}
        PROMPT: ${{ inputs.prompt }}
      run: |
        [ -n "$KEY" ] && [ "$BOTS" = true ] || exit 1
        echo "two three four five" >>text.list
        printf '%s' "$PROMPT" >prompt.txt
